// What every shader may use under OpenGL 3.3. web.glsl has the same.
#define List samplerBuffer

vec4 item(List list, int n) { return texelFetch(list, n); }

float between(sampler2D floats, vec2 place) { return textureLod(floats, place, 0.0).r; }
