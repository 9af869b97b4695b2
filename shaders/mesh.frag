#include "coating.glsl"

uniform vec3 low;  // of the box that it is cut off at
uniform vec3 high;

in vec3 point;
in vec3 normal;
out vec4 colour;

void main() {
  float size = distance(low, high);
  vec3 facing = cross(dFdx(point) / size, dFdy(point) / size);
  if (point != clamp(point, low, high)) discard;
  colour = coated(point, normalize(dot(normal, facing) < 0.0 ? -normal : normal), normalize(point - eye), false);
}
