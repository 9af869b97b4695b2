#include "distances.glsl"
#include "palette.glsl"
#include "smooth.glsl"

uniform sampler2D values;
uniform float contour_step;  // or 0
uniform float line_width;    // pixels
uniform vec3 ink;
uniform float opacity;  // of all but the contours
uniform bool has_passage;  // outside which there is nothing to show
in vec3 point;
in vec2 place;
out vec4 colour;

void main() {
  float value = smooth_texture(values, place);
  colour = opacity * vec4(colour_of(value), 1.0);
  // Contours lie between the multiples of the step, since one at zero would trace only noise.
  float level = value / max(contour_step, 1e-30);
  float rise = length(vec2(dFdx(level), dFdy(level)));
  float cover = clamp(0.5 + 0.5 * line_width - abs(fract(level) - 0.5) / max(rise, 1e-6), 0.0, 1.0);
  bool is_shown = contour_step > 0.0 && value > palette_ends.x && value < palette_ends.y;
  if (is_shown) colour = mix(colour, vec4(ink, 1.0), 0.6 * cover * (1.0 - smoothstep(0.25, 0.6, rise)));
  if (has_passage && distance_at(point) < -0.05) discard;
}
