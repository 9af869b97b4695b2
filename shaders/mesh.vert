uniform List corners;  // the place, and the normal in three bytes
uniform mat4 to_world;
uniform mat4 to_clip;

out vec3 point;
out vec3 normal;

void main() {
  vec4 corner = item(corners, gl_VertexID);
  point = (to_world * vec4(corner.xyz, 1.0)).xyz;
  normal = normalize(mat3(to_world) * (vec3(ivec3(int(corner.w)) >> ivec3(0, 8, 16) & 255) - 127.5));
  gl_Position = to_clip * vec4(point, 1.0);
}
