ERROR: stdin:60: '=' :  cannot convert from ' temp 2-component vector of int' to ' const 2X3 matrix of float'
ERROR: Linking fragment stage: Recursion detected:
void surface(inout Surface s) {}
