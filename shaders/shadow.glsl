// The bodies' soft shadows, from their depths as the sun sees them (Reeves, Salesin and Cook 1987).
uniform sampler2D sun_depths;
uniform mat4 to_sun;
uniform vec3 sun;         // the direction towards it
uniform float sun_pixel;  // metres

// From 0 in full shadow to 1.
float sunlight(vec3 point, vec3 normal) {
  const float blur = 4.0;  // of the sun's pixels
  vec4 clip = to_sun * vec4(point + (blur * normal + 2.0 * sun) * sun_pixel, 1.0);
  vec3 seen = 0.5 + 0.5 * clip.xyz / clip.w;
  float facing = smoothstep(-0.1, 0.35, dot(normal, sun));
  if (clip.w <= 0.0 || seen.xy != clamp(seen.xy, 0.0, 1.0) || facing == 0.0) return facing;
  float light = 0.0;
  for (int n = 0; n < 16; ++n) {
    vec2 aside = blur * sqrt((float(n) + 0.5) / 16.0) * vec2(cos(2.4 * float(n)), sin(2.4 * float(n)));
    light += step(min(seen.z, 1.0), textureLod(sun_depths, seen.xy + aside / vec2(textureSize(sun_depths, 0)), 0.0).r);
  }
  return facing * light / 16.0;
}
