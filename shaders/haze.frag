// A glowing fog that is the denser, the further a value is from that of the undisturbed flow.
#include "palette.glsl"
#include "volume.glsl"

uniform sampler2D near_depths;
uniform sampler2D far_depths;
uniform bool is_in_front;  // from the eye to the near depth, and not from there to the far one
uniform vec2 ends;         // the values of an empty voxel and a full one
uniform float calm;
uniform vec2 onset;    // how far from calm the fog starts, and where it is densest
uniform float stride;  // voxels
uniform float density;  // for each voxel
in vec2 place;
out vec4 colour;

void main() {
  vec3 ray = ray_through(place);
  vec3 start = (eye - corner) / spacing;
  vec3 scale = 1.0 / size();
  vec2 span = inside_box(start, ray, vec3(0.0), size());
  float near = distance(point_at(place, texture(near_depths, place).r), eye) / spacing;
  float far = distance(point_at(place, texture(far_depths, place).r), eye) / spacing;
  span = is_in_front ? vec2(span.x, min(span.y, near)) : vec2(max(span.x, near), min(span.y, far));

  colour = vec4(0.0);
  // Rays that all started in step would show the strides as rings.
  float jitter = 0.25 + 0.5 * fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
  float t = span.x;
  while (t < span.y && colour.a < 0.98) {
    float leaving = min(span.y, t + to_next_brick(start + t * ray, ray));
    vec2 bounds = abs(ends.x + (ends.y - ends.x) * bounds_at(start + t * ray) - calm);
    if (max(bounds.x, bounds.y) < onset.x) t += ceil((leaving - t) / stride) * stride;
    for (; t < leaving; t += stride) {
      float piece = min(stride, span.y - t);
      float value = mix(ends.x, ends.y, textureLod(voxels, (start + (t + jitter * piece) * ray) * scale, 0.0).r);
      float share = clamp((abs(value - calm) - onset.x) / (onset.y - onset.x), 0.0, 1.0);
      // The boundary layer is far beyond the scale, and at full density would hide the body.
      share *= onset.y / max(abs(value - calm), onset.y);
      if (share > 0.0) colour += (1.0 - colour.a) * (1.0 - exp(-density * piece * share * sqrt(share))) * vec4(colour_of(value), 1.0);
    }
    t += 1e-3;
  }
}
