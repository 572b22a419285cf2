/* A heading
 * of two lines */
#version 300 es
#pragma once
#include "other.glsl"
#define TWICE(x) \
    (2. * x) /* a comment
    within a directive */ + 0.
precision mediump float;
uniform float amount = .4, limit[2]; // [0, 1] how much
uniform vec3 hue = vec3(1, 0, 0);    // [color, data]
uniform float pace;                  // [rate, period 6.28] radians
uniform sampler2D tex;               /* [data, clouds] */
#ifdef GL_ES
uniform float iTime;
#else
void main() {
#endif
void mainImage(out vec4 c, vec2 p) { c = gl_FragCoord; }
