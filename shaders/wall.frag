// A far side of the tunnel, with a grid that gives the eye its bearings.

#include "shadow.glsl"

uniform vec3 normal;
uniform vec2 travel;   // of a wall that moves, in squares
uniform float shade;   // the share of its light that a shadow takes
uniform float grid_strength;
uniform vec2 squares;  // along each edge
uniform vec3 paint;
uniform vec3 ink;
uniform float line_width;
in vec3 point;
in vec2 place;
out vec4 colour;

float line(vec2 from_line, vec2 per_pixel) {
  vec2 cover = clamp(0.5 + 0.5 * line_width - from_line / per_pixel, 0.0, 1.0);
  return max(cover.x, cover.y);
}

void main() {
  vec2 at = place * squares - travel;
  float grid = line(abs(at - round(at)), fwidth(at));
  float edge = line(abs(place - round(place)) * 0.6, fwidth(place));
  colour = vec4(mix(paint, ink, max(grid_strength * grid, 0.3 * edge)), 1.0);
  if (shade > 0.0) colour.rgb *= 1.0 - shade * (1.0 - sunlight(point, normal));
}
