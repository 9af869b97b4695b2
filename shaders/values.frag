// The value of a field at each sample.
#include "samples.glsl"

uniform vec3 first_axis;
uniform vec3 second_axis;
uniform float spacing;  // metres between samples
uniform vec3 frame_velocity;
uniform bool has_means;

// A field is a sum of these.
uniform vec3 of_velocity;
uniform float of_scalar;  // pressure or temperature
uniform float of_slope;   // the size of its gradient
uniform float of_speed;
uniform float of_speed_squared;
uniform float of_vorticity;
out float value;

// One-sided next to a body or a side.
vec4 slope(ivec2 at, vec4 here, ivec2 along) {
  vec4 before = fetch(at - along);
  vec4 after = fetch(at + along);
  float run = float(is_fluid(before)) + float(is_fluid(after));
  vec4 rise = (is_fluid(after) ? after : here) - (is_fluid(before) ? before : here);
  return rise / (max(run, 1.0) * spacing);
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 here = fetch(at);
  vec3 velocity = here.xyz - frame_velocity;
  vec2 sizes = vec2(length(velocity), dot(velocity, velocity));
  if (has_means) sizes = item(samples, first_sample + (size.y + at.y) * size.x + at.x).xy;
  vec4 first = slope(at, here, ivec2(1, 0));
  vec4 second = slope(at, here, ivec2(0, 1));
  float vorticity = dot(first.xyz, second_axis) - dot(second.xyz, first_axis);
  value = is_fluid(here) ? dot(of_velocity, velocity) + of_scalar * here.w + of_slope * length(vec2(first.w, second.w)) +
                               of_speed * sizes.x + of_speed_squared * sizes.y + of_vorticity * vorticity
                         : 1e30;
}
