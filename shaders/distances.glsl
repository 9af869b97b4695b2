// The distance from a solid, in the spacings of its field.
uniform sampler3D distances;  // in the solid's own frame
uniform mat4 to_field;        // to spacings from the field's corner
uniform float spacing;
uniform vec2 ends;  // of an extrusion along z of the field: its middle, and half its length

float distance_at(vec3 point) {
  vec3 own = (to_field * vec4(point, 1.0)).xyz;
  return max(textureLod(distances, own / vec3(textureSize(distances, 0)), 0.0).r, abs(own.z - ends.x) - ends.y);
}
