// A body in 3D, by sphere tracing its distance field.
#include "coating.glsl"
#include "distances.glsl"

uniform vec3 low;  // of the box that it is cut off at
uniform vec3 high;
uniform bool is_only_cut;  // the rest of it is drawn from its triangles
uniform bool is_hollow;  // then only its far wall is drawn, from inside

in vec2 place;
out vec4 colour;

void main() {
  vec3 ray = ray_through(place);
  vec2 span = inside_box(eye, ray, low, high);
  float t = span.x;
  float distance = 1.0;
  for (int n = 0; is_hollow && n < 160 && t < span.y; ++n) {
    distance = distance_at(eye + t * ray);
    if (distance > 0.1) break;
    t += max(-distance, 0.3) * spacing;
  }
  if (is_hollow && distance <= 0.1) discard;
  for (int n = 0; n < 160 && t < span.y; ++n) {
    distance = distance_at(eye + t * ray);
    if (distance < 0.03) break;
    t += max(distance, 0.12) * spacing;
  }
  if (t >= span.y || distance >= 0.5) discard;

  vec3 point = eye + t * ray;
  bool is_cut = t == span.x && !is_hollow;
  if (is_only_cut && !is_cut) discard;
  vec3 normal;
  if (is_cut) {
    vec3 gap = min(abs(point - low), abs(point - high));
    normal = -sign(ray) * step(gap, vec3(min(gap.x, min(gap.y, gap.z))));
  } else {
    vec2 e = vec2(spacing, 0.0);
    normal = vec3(distance_at(point + e.xyy) - distance_at(point - e.xyy), distance_at(point + e.yxy) - distance_at(point - e.yxy),
                  distance_at(point + e.yyx) - distance_at(point - e.yyx)) - 1e-4 * ray;
  }
  colour = coated(point, normalize(normal), ray, is_cut);
  gl_FragDepth = depth_of(point);
}
