// A cubic B-spline through a texture, from four linear look-ups (Sigg and Hadwiger 2005).
float smooth_texture(sampler2D image, vec2 place) {
  vec2 size = vec2(textureSize(image, 0));
  vec2 whole = floor(place * size - 0.5);
  vec2 t = place * size - 0.5 - whole;
  vec2 s = 1.0 - t;
  vec2 second = 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
  vec2 near = s * s * s / 6.0 + second;
  vec2 low = (whole - 0.5 + second / near) / size;
  vec2 high = (whole + 1.5 + t * t * t / 6.0 / (1.0 - near)) / size;
  return mix(mix(between(image, high), between(image, vec2(low.x, high.y)), near.x),
             mix(between(image, vec2(high.x, low.y)), between(image, low), near.x), near.y);
}
