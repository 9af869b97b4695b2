// Bodies from their distance field. The rim keeps a plate visible however thin it is.
#include "outline.glsl"

uniform vec3 paint;
uniform float opacity;  // within the rim
uniform vec3 rim_paint;
in vec2 place;
out vec4 colour;

const float rim = 1.2;  // pixels

void main() {
  float distance = pixels_from_bodies(place);
  colour = mix(opacity * vec4(paint, 1.0), vec4(rim_paint, 1.0), clamp(distance + rim + 0.5, 0.0, 1.0)) *
           clamp(0.5 + 0.4 * rim - distance, 0.0, 1.0);
}
