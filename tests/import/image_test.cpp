#include "engine/import/image.hpp"

#include <gmock/gmock.h>
#include <stb_image_write.h>

#include <numbers>
#include <random>

#include "tests/support/complaint.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;
using Painter = std::function<glm::dvec4(const Vec2&)>;  // from the bottom left

/// 400 by 300 pixels.
std::string file_of(const std::string& kind, const Painter& paint) {
  std::vector<glm::u8vec4> pixels;
  CellBox{Cell(0), {400, 300, 1}}.for_each([&](const Cell& p) {
    pixels.emplace_back(255.0 * paint({p.x + 0.5, 299.5 - p.y}));
  });
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
  };
  if (kind == "png") stbi_write_png_to_func(append, &bytes, 400, 300, 4, pixels.data(), 0);
  if (kind == "bmp") stbi_write_bmp_to_func(append, &bytes, 400, 300, 4, pixels.data());
  if (kind == "jpg") stbi_write_jpg_to_func(append, &bytes, 400, 300, 4, pixels.data(), 80);
  return bytes;
}

double radius_at(const Vec2& p) { return glm::distance(p, {130, 110}); }
glm::dvec4 grey(double level) { return {level, level, level, 1}; }
glm::dvec4 disc(const Vec2& p) { return grey(radius_at(p) < 80 ? 0.3 : 1); }

void expect_disc(const std::string& bytes, const FileOptions& options = {}, double within = 0.35) {
  const std::vector<Path> loops = trace_image(read_image(bytes), options);
  ASSERT_EQ(loops.size(), 1);
  for (const Vec2& point : loops[0]) ASSERT_NEAR(radius_at(point), 80, within);
}

TEST(Image, a_dark_or_opaque_disc_is_traced_more_smoothly_than_its_pixels) {
  for (const char* kind : {"png", "bmp", "jpg"}) expect_disc(file_of(kind, disc));
  expect_disc(
      file_of("png", [](const Vec2& p) { return glm::dvec4(1, 1, 1, radius_at(p) < 80 ? 1 : 0); }));
}

TEST(Image, threshold_and_invert_choose_what_is_solid) {
  const std::string cone =
      file_of("png", [](const Vec2& p) { return grey(std::max(0.0, 1 - radius_at(p) / 100)); });
  expect_disc(cone, {.threshold = 0.2, .invert = true}, 0.6);
  EXPECT_THAT(
      complaint_of([] { trace_image(read_image(file_of("png", disc)), {.threshold = 0.1}); }),
      HasSubstr("nothing in it is dark"));
}

TEST(Image, a_photo_with_a_shadow_grain_and_a_table_gives_only_the_ink) {
  std::mt19937 random(1);
  expect_disc(file_of("jpg",
                      [&](const Vec2& p) {
                        const double light =
                            0.85 - 0.42 * p.x / 400;  // darker than half on the right
                        const bool is_table = p.x + 0.05 * p.y > 395;
                        return grey(light * (radius_at(p) < 80 ? 0.25
                                             : is_table        ? 0.3
                                                               : 1) +
                                    static_cast<double>(random() % 100) / 2000);
                      }),
              {}, 1);
}

TEST(Image, a_hole_stays_open) {
  const auto ring = [](const Vec2& p) { return radius_at(p) < 40 ? grey(1) : disc(p); };
  const std::vector<Path> loops = trace_image(read_image(file_of("png", ring)), {});
  ASSERT_EQ(loops.size(), 2);
  EXPECT_NEAR(signed_area(loops[0]) + signed_area(loops[1]), std::numbers::pi * (80 * 80 - 40 * 40),
              30);
}

TEST(Image, a_photo_is_turned_as_its_camera_says) {
  using namespace std::string_literals;
  const std::string quarter_turn =
      "\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  const Bitmap bitmap = read_image(file_of("jpg", disc).insert(2, quarter_turn));
  EXPECT_EQ(bitmap.size, glm::ivec2(300, 400));
  EXPECT_LT(glm::distance(bounds_of(trace_image(bitmap, {})).centre(), {110, 270}), 0.5);
}

TEST(Image, a_phone_s_photo_may_have_a_video_after_its_end) {
  expect_disc(file_of("jpg", disc) + "ftypmp42\xFF\xD9 and \xFF\xDA by chance");
}

TEST(Image, a_bad_file_names_the_cause) {
  for (const char* kind : {"png", "bmp", "jpg"}) {
    const std::string bytes = file_of(kind, disc);
    EXPECT_THAT(complaint_of([&] { read_image(bytes.substr(0, bytes.size() / 2)); }),
                HasSubstr("cut short"));
  }
  EXPECT_THAT(complaint_of([] { read_image("<html>"); }), HasSubstr("not a PNG, JPEG or BMP"));
  std::string huge = file_of("png", disc);
  huge[18] = huge[22] = 0x30;
  EXPECT_THAT(complaint_of([&] { read_image(huge); }), HasSubstr("too many"));
}

TEST(Image, a_light_or_coloured_pen_that_fades_gives_one_ring) {
  for (const Vec3& pen :
       {Vec3(0.8, 0.2, 0.3), {1, 0.9, 0.1}, {0.45, 0.75, 1}, {0.55, 0.55, 0.55}}) {
    for (const Vec3& paper : {Vec3(0.88, 0.88, 0.84), Vec3(1)}) {
      const std::string photo = file_of("jpg", [&](const Vec2& p) {
        const double pressure = 0.72 + 0.28 * std::sin(5 * std::atan2(p.y - 110, p.x - 130));
        return glm::dvec4(
            paper * glm::mix(Vec3(1), pen, std::abs(radius_at(p) - 80) < 2 ? pressure : 0), 1);
      });
      const std::vector<Path> loops = trace_image(read_image(photo), {});
      ASSERT_EQ(loops.size(), 2) << pen.x << " on " << paper.x;
      for (const Vec2& point : loops[0]) ASSERT_NEAR(radius_at(point), 81.5, 2);
    }
  }
}

}  // namespace
}  // namespace wakelab
