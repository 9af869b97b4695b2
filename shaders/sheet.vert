// A rectangle in the tunnel, from four vertices with no attributes.

uniform mat4 to_clip;
uniform vec3 corner;
uniform vec3 first_edge;
uniform vec3 second_edge;
out vec3 point;
out vec2 place;  // 0 to 1 along each edge

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  point = corner + place.x * first_edge + place.y * second_edge;
  gl_Position = to_clip * vec4(point, 1.0);
}
