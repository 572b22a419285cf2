// What a shader with mainImage is offered. Each channel's type is defined before this.
#define HW_PERFORMANCE 1
#define sfx_GL_ES 1

uniform sfx_Channel0 iChannel0; // a texture, "audio" or {"buffer": "A"}; in post.effects, the picture
uniform sfx_Channel1 iChannel1; // a texture, "audio" or {"buffer": "A"}
uniform sfx_Channel2 iChannel2; // a texture, "audio" or {"buffer": "A"}
uniform sfx_Channel3 iChannel3; // a texture, "audio" or {"buffer": "A"}
uniform vec4 iMouse;            // the pointer in pixels (xy), and where it was pressed (zw)
uniform vec4 iDate = vec4(2000, 0, 1, 0); // the year, the month from 0, the day and the second
uniform vec3 iChannelResolution[4];
uniform float iChannelTime[4], iSampleRate;

out vec4 sfx_color;
