// Lays the bodies into the picture, with streamlines on them. A pixel is on one if the line back
// from it, along the shear, passes one of the seeds that are scattered over the screen.
uniform sampler2D colours;
uniform sampler2D depths;
uniform sampler2D directions;
uniform float opacity;
uniform float line_width;  // pixels; 0 for no lines

in vec2 place;
out vec4 colour;

const int strides = 26;

vec2 seed_near(vec2 at, float pitch) {
  uvec2 cell = uvec2(at / pitch);
  uint x = cell.x * 0x9E3779B1u + cell.y * 0x85EBCA77u;
  for (int n = 0; n < 2; ++n) x = (x ^ (x >> 15u)) * 0x2C1B3C6Du;
  return (vec2(cell) + 0.15 + 0.7 * vec2(x >> 24u, x >> 16u & 255u) / 255.0) * pitch;
}

float line_cover() {
  vec2 size = vec2(textureSize(directions, 0));
  float stride = 2.5 * line_width;
  vec2 at = gl_FragCoord.xy;
  vec2 before = 2.0 * textureLod(directions, place, 0.0).xy - 1.0;
  float cover = 0.0;
  for (int n = 0; n < strides; ++n) {
    vec4 found = textureLod(directions, at / size, 0.0);
    vec2 along = 2.0 * found.xy - 1.0;
    if (found.a < 0.9 || dot(along, before) < 0.5) break;
    vec2 gap = seed_near(at, 17.0 * line_width) - at;
    // It tapers downstream, as a drop of oil does.
    float half_width = line_width * (0.85 - 0.6 * float(n) / float(strides));
    if (abs(dot(gap, along)) < 0.7 * stride) cover = max(cover, 0.5 + half_width - abs(gap.x * along.y - gap.y * along.x));
    at -= stride * (1.5 * along - 0.5 * before);
    before = along;
  }
  return min(cover, 1.0);
}

void main() {
  gl_FragDepth = texture(depths, place).r;
  if (gl_FragDepth == 1.0) discard;
  vec3 paint = texture(colours, place).rgb;
  vec3 ink = vec3(mix(0.95, 0.05, smoothstep(0.2, 0.3, dot(paint, vec3(0.3, 0.5, 0.2)))));
  colour = opacity * vec4(line_width > 0.0 ? mix(paint, ink, 0.75 * line_cover()) : paint, 1.0);
}
