// Lines through the vertices of the display buffer, as one ribbon that faces the eye.
#include "palette.glsl"

uniform List samples;  // place and value
uniform int first_sample;
uniform int line_length;
uniform mat4 to_clip;
uniform vec2 pixels;
uniform vec2 widths;  // pixels, at the two ends of a line
uniform vec3 ink;
uniform bool holds_speeds;  // and not strengths
uniform bool is_coloured;
uniform float shadow;
uniform vec2 slab;        // the z that a flat picture shows, and one over how far it sees from there
out vec4 paint;
out vec2 across;  // pixels from the middle, and to the edge

vec2 on_screen(vec4 clip) { return 0.5 * pixels * clip.xy / clip.w; }

void main() {
  int n = gl_VertexID >> 1;
  int k = n % line_length;
  vec4 own = item(samples, first_sample + n);
  vec4 before = item(samples, first_sample + n - min(k, 1));
  vec4 after = item(samples, first_sample + n + min(line_length - 1 - k, 1));
  gl_Position = to_clip * vec4(own.xyz, 1.0);
  vec2 behind = on_screen(gl_Position) - on_screen(to_clip * vec4(before.w < 0.0 ? own.xyz : before.xyz, 1.0));
  vec2 ahead = on_screen(to_clip * vec4(after.w < 0.0 ? own.xyz : after.xyz, 1.0)) - on_screen(gl_Position);
  vec2 way = behind + ahead;

  float width = mix(widths.x, widths.y, sqrt(float(k) / float(max(line_length - 2, 1))));
  // Smoke is the fainter for spreading. A ribbon that is wider than its bend would fold into spikes.
  float spread = pow(widths.x / max(width, widths.x), 0.3);
  float bend = length(ahead * length(behind) - behind * length(ahead)) / max(length(ahead) * length(behind), 1e-12);
  width = min(width, max(widths.x, 0.5 * length(way) / max(bend, 1e-6)));
  across = vec2(float(2 * (gl_VertexID & 1) - 1) * (0.5 * width + (shadow > 0.0 ? 1.5 : 0.6)), 0.5 * width);
  gl_Position.xy += vec2(-way.y, way.x) / max(length(way), 1e-9) * across.x * 2.0 / pixels * gl_Position.w;

  float strength = (holds_speeds ? 1.0 : spread * max(own.w, 0.0)) * clamp(2.0 - 2.0 * abs(own.z - slab.x) * slab.y, 0.0, 1.0);
  paint = vec4(is_coloured ? colour_of(own.w) : ink, strength);
  // Clipping at the near plane takes away the pieces on both sides of a break.
  if (own.w < 0.0) gl_Position.z = -1e6;
}
