// The colour of a body's surface, which may show the flow next to it. That is read at the distances
// d and 2 d along the normal. The parabola through them and the wall gives
//     shear = viscosity (4 u_1 - u_2) / 2 d,    pressure = (4 p_1 - p_2) / 3,
// where u is the velocity along the wall and relative to it, and p has no slope at the wall.
#include "palette.glsl"
#include "ray.glsl"
#include "shadow.glsl"

const int plain = 0;
const int pressure = 1;
const int shear = 2;
const int direction = 3;  // of the shear on the screen, in place of a colour
const int depth_only = 4;

uniform int coating;
uniform vec3 paint;
uniform List samples;  // velocity and pressure
uniform int first_sample;
uniform vec3 sample_counts;
uniform vec3 sample_corner;
uniform float sample_spacing;
uniform mat4 wall_velocity;  // of a place
uniform float viscosity;     // dynamic
uniform vec2 pixels;

// From the samples around it that are fluid. False if there are none.
bool flow_at(vec3 point, out vec4 flow) {
  vec3 at = clamp((point - sample_corner) / sample_spacing - 0.5, vec3(0.0), sample_counts - 1.001);
  ivec3 size = ivec3(sample_counts);
  float total = 0.0;
  flow = vec4(0.0);
  for (int n = 0; n < 8; ++n) {
    ivec3 cell = ivec3(at) + ivec3(n & 1, n >> 1 & 1, n >> 2);
    vec4 value = item(samples, first_sample + (cell.z * size.y + cell.y) * size.x + cell.x);
    vec3 nearness = 1.0 - abs(at - vec3(cell));
    if (value.w > 1e29) continue;
    flow += nearness.x * nearness.y * nearness.z * value;
    total += nearness.x * nearness.y * nearness.z;
  }
  flow /= max(total, 1e-6);
  return total > 1e-6;
}

vec4 coated(vec3 point, vec3 normal, vec3 ray, bool is_cut) {
  if (coating == depth_only) return vec4(0.0);
  float d = 1.25 * sample_spacing;
  vec4 near;
  vec4 far;
  if (coating == plain || is_cut || !flow_at(point + d * normal, near)) {
    if (coating == direction) return vec4(0.5, 0.5, 0.0, 0.0);
    return vec4(lit(paint, normal, ray) * mix(0.68, 1.0, sunlight(point, normal)), 1.0);
  }
  if (!flow_at(point + 2.0 * d * normal, far)) far = near;
  vec3 slope = (4.0 * (near.xyz - (wall_velocity * vec4(point + d * normal, 1.0)).xyz) -
                (far.xyz - (wall_velocity * vec4(point + 2.0 * d * normal, 1.0)).xyz)) / (2.0 * d);
  slope -= dot(slope, normal) * normal;
  if (coating == direction) {
    vec4 clip = to_clip * vec4(point, 1.0);
    vec4 rate = to_clip * vec4(slope / max(length(slope), 1e-30), 0.0);
    vec2 way = pixels * (rate.xy - clip.xy / clip.w * rate.w);
    return vec4(0.5 + 0.5 * way / max(length(way), 1e-30), 0.0, 1.0);
  }
  // The light is gentler, so that the colours can be read against the legend.
  vec3 colour = colour_of(coating == pressure ? (4.0 * near.w - far.w) / 3.0 : viscosity * length(slope));
  return vec4(colour * min(mix(vec3(1.0), lit(vec3(1.0), normal, ray), 0.5) * mix(0.9, 1.0, sunlight(point, normal)), 1.0), 1.0);
}
