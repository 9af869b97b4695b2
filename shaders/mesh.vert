uniform List corners;
uniform mat4 to_world;
uniform mat4 to_clip;
out vec3 point;

void main() {
  point = (to_world * item(corners, gl_VertexID)).xyz;
  gl_Position = to_clip * vec4(point, 1.0);
}
