// One plane of the display buffer.

uniform List samples;  // velocity and pressure
uniform int first_sample;
uniform ivec2 size;

vec4 fetch(ivec2 at) {
  bool inside = all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, size));
  return inside ? item(samples, first_sample + at.y * size.x + at.x) : vec4(0.0, 0.0, 0.0, 1e30);
}

bool is_fluid(vec4 value) { return value.w < 1e29; }
