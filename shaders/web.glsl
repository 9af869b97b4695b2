// What every shader may use under WebGL 2. desktop.glsl has the same.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler3D;

#define List sampler2D

vec4 item(List list, int n) { return texelFetch(list, ivec2(n & 2047, n >> 11), 0); }

// Most tablets cannot filter a texture of floats.
float between(sampler2D floats, vec2 place) {
  ivec2 last = textureSize(floats, 0) - 1;
  vec2 at = clamp(place * vec2(last + 1) - 0.5, vec2(0.0), vec2(last));
  ivec2 low = ivec2(at);
  ivec2 high = min(low + 1, last);
  vec2 t = at - vec2(low);
  return mix(mix(texelFetch(floats, low, 0).r, texelFetch(floats, ivec2(high.x, low.y), 0).r, t.x),
             mix(texelFetch(floats, ivec2(low.x, high.y), 0).r, texelFetch(floats, high, 0).r, t.x), t.y);
}
