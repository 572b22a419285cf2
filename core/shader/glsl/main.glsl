// What a shader with its own main is offered.
out vec4 sfx_gl_FragColor;
