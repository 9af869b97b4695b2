// A dot or an arrowhead at evenly spaced vertices of the lines.

uniform List samples;
uniform int first_sample;
uniform int every;
uniform bool is_arrow;
uniform mat4 to_clip;
uniform float diameter;  // pixels
uniform vec2 slab;
out float strength;
out vec2 way;

void main() {
  vec4 own = item(samples, first_sample + gl_VertexID * every);
  vec4 next = item(samples, first_sample + gl_VertexID * every + 1);
  way = next.xy - own.xy;
  strength = (is_arrow ? float(next.w >= 0.0) : own.w) * clamp(2.0 - 2.0 * abs(own.z - slab.x) * slab.y, 0.0, 1.0);
  gl_Position = own.w < 0.0 ? vec4(2.0, 2.0, 2.0, 1.0) : to_clip * vec4(own.xyz, 1.0);
  gl_PointSize = diameter + 1.0;
}
