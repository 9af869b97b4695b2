#include <numbers>

#include <random>
#include <ranges>
#include "app/record/studio.hpp"
#include "app/render/page.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

constexpr int picture_size = 400;

Image picture_of(const Scene& scene, double time = 0) {
  Run run(scene, test_device());
  const Instruments instruments;
  Studio studio(run, instruments, {picture_size, picture_size});
  run.advance_towards(time);
  return studio.shoot();
}

/// `point` is in pixels from the bottom left.
Vec3 colour_at(const Image& image, const Vec2& point) {
  const uint8_t* found =
      &image.bytes[4UL * ((picture_size - 1 - static_cast<int>(point.y)) * picture_size +
                          static_cast<int>(point.x))];
  return {found[0], found[1], found[2]};
}

Vec3 entry(Colormap map, int n) {
  return {palette_of(map)[n][0], palette_of(map)[n][1], palette_of(map)[n][2]};
}

/// `share` runs from the bottom left.
testing::AssertionResult shows(const Image& image, const Vec2& share, const Vec3& colour) {
  const Vec3 found = colour_at(image, share * double{picture_size});
  return testing::AssertionResult(glm::distance(found, colour) < 7)
         << "it shows " << found.r << " " << found.g << " " << found.b;
}

TEST(Picture, each_field_has_the_colour_that_its_scale_gives_its_value) {
  // In the pixel at (0.25, 0.5): u = 0.5, v = 0.753, vorticity 2, pressure 0.25.
  const Settings flow{"domain.cells=64", "initial.velocity=[0.5, '2*x + 0.25']",
                      "initial.pressure=y - 0.25"};
  const auto expect = [&](const std::string& field, const std::string& range, Colormap map, int n) {
    EXPECT_TRUE(shows(picture_of(periodic_box({1, 1, 0}, flow + Settings{"view.field=" + field,
                                                                         "view.range=" + range})),
                      {0.25, 0.5}, entry(map, n)))
        << field;
  };
  expect("speed", "[0, 2]", Colormap::aurora, 115);
  expect("velocity_x", "[-1, 1]", Colormap::dusk, 191);
  expect("velocity_y", "[-1, 1]", Colormap::dusk, 223);
  expect("vorticity", "[-4, 4]", Colormap::dusk, 191);
  expect("total_pressure", "[0, 1]", Colormap::ember, 168);
  // A diverging map stays centred on zero whatever the range.
  expect("pressure", "[0, 1]", Colormap::dusk, 159);
}

TEST(Picture, temperature_its_gradient_and_its_isotherms_are_shown) {
  const auto warm = [](const Settings& view) {
    return picture_of(
        periodic_box({1, 1, 0}, Settings{"domain.cells=64", "heat.temperature=20",
                                         "view.overlays=none", "initial.temperature=20 + 4*x"} +
                                    view));
  };
  EXPECT_TRUE(shows(warm({"view.field=temperature", "view.range=[20, 24]", "view.colormap=ember",
                          "view.layers=none"}),
                    {0.25, 0.5}, entry(Colormap::ember, 64)));
  EXPECT_TRUE(shows(warm({"view.field=schlieren", "view.range=[0, 8]", "view.colormap=ember",
                          "view.layers=none"}),
                    {0.25, 0.5}, entry(Colormap::ember, 128)));
  // They are upright here, so a row crosses each and a column none.
  const Image lined = warm({"view.field=speed", "view.layers=isotherms"});
  const auto changes = [&](const Vec2& way) {
    int count = 0;
    for (int n = -100; n < 100; ++n) {
      const Vec2 at = picture_size / 2.0 + 1.0 * n * way;
      count += glm::distance(colour_at(lined, at), colour_at(lined, at + way)) > 20 ? 1 : 0;
    }
    return count;
  };
  EXPECT_GE(changes({1, 0}), 6);
  EXPECT_EQ(changes({0, 1}), 0);
}

TEST(Picture, a_uniform_flow_has_the_colour_of_its_place_in_the_legend) {
  const Settings flow{"domain.cells=16", "initial.velocity=[0.6, 0]", "view.field=speed",
                      "view.range=[0, 2]"};
  const Image image = picture_of(periodic_box({1, 1, 0}, flow));
  // The bar is 13 letters of 9 pixels long, and ends 1.4 of them from the right.
  const Vec2 on_bar(picture_size - 9 * (1.4 + 13 * 0.7), 9 * 2.7);
  EXPECT_TRUE(
      shows(image, on_bar / double{picture_size}, colour_at(image, Vec2(picture_size / 2.0))));
  EXPECT_FALSE(shows(image, (on_bar + Vec2(12, 0)) / double{picture_size},
                     colour_at(image, Vec2(picture_size / 2.0))));
}

TEST(Picture, the_stream_is_at_rest_in_the_frame_of_the_fluid) {
  const Settings stream{"body=[]", "initial.velocity=[1, 0]", "view.field=speed",
                        "view.range=[0, 1]", "view.frame=fluid"};
  EXPECT_TRUE(shows(picture_of(small_tunnel(stream)), Vec2(0.5), entry(Colormap::aurora, 0)));
}

TEST(Picture, a_body_is_drawn_where_it_is_in_the_region_and_the_slice) {
  const Settings sphere{"domain.size=[2, 1, 1]", "body.post.shape=sphere", "view.field=speed",
                        "view.mode=flat", "view.region=[0.5, 0.25, 1.0, 0.75]"};
  const Vec3 body = 255.0 * Look(Background::dark).body;
  const Image through_centre = picture_of(small_tunnel(sphere));
  EXPECT_TRUE(shows(through_centre, {0.48, 0.5}, body));
  EXPECT_TRUE(shows(through_centre, {0.52, 0.5}, entry(Colormap::aurora, 0)));
  EXPECT_FALSE(
      shows(picture_of(small_tunnel(sphere + Settings{"view.slice=0.6"})), {0.48, 0.5}, body));
}

TEST(Picture, a_body_across_a_periodic_side_comes_in_at_the_other) {
  const Settings still{"domain.cells=16", "view.field=speed", "view.overlays=none"};
  const Image flat = picture_of(
      periodic_box({1, 1, 0}, still + Settings{"body=[{at=[0.05, 0.5], diameter=0.4}]"}));
  EXPECT_TRUE(shows(flat, {0.93, 0.5}, colour_at(flat, double{picture_size} * Vec2(0.1, 0.5))));
  EXPECT_FALSE(shows(flat, {0.8, 0.5}, colour_at(flat, double{picture_size} * Vec2(0.1, 0.5))));
  const Image deep = picture_of(periodic_box(
      {1, 1, 1}, still + Settings{"view.layers=none", "view.camera={azimuth=0, elevation=0}",
                                  "body=[{shape='box', at=[0, 0.5, 0.5], size=[0.8, 0.4, 0.4]}]"}));
  EXPECT_GT(colour_at(deep, double{picture_size} * Vec2(0.35, 0.5)).g, 100);
  EXPECT_GT(colour_at(deep, double{picture_size} * Vec2(0.65, 0.5)).g, 100);
  EXPECT_LT(colour_at(deep, double{picture_size} * Vec2(0.5, 0.5)).g, 50);
}

TEST(Picture, tracers_stay_on_circles_in_a_rigid_rotation) {
  // The core turns once a second, and the fluid is at rest near the sides.
  const std::string rate = "2*pi*exp(-(((x-0.5)^2+(y-0.5)^2)/0.14)^4)";
  const Image image = picture_of(
      periodic_box({1, 1, 0}, {"domain.cells=64", "fluid.viscosity=1e-3", "reference.speed=2",
                               "view.field=none", "view.overlays=none",
                               "initial.velocity=['(0.5-y)*" + rate + "', '(x-0.5)*" + rate + "']",
                               "initial.pressure=2*pi^2*(min((x-0.5)^2+(y-0.5)^2, 0.105)-0.09)",
                               "view.layers=pathlines,streaklines",
                               "rake=[{from=[0.6, 0.5], to=[0.7, 0.5], count=2}]"}),
      2.5);
  std::set<std::pair<int, int>> sectors;
  CellBox{Cell(0), {picture_size, picture_size, 1}}.for_each([&](const Cell& pixel) {
    if (glm::length(colour_at(image, pixel)) < 150) return;
    const Vec2 arm = Vec2(pixel) + 0.5 - picture_size / 2.0;
    const int ring = glm::length(arm) < 60 ? 1 : 2;
    ASSERT_NEAR(glm::length(arm), 40 * ring, 3);  // the dot at the head is the widest part
    sectors.emplace(ring, std::floor(std::atan2(arm.y, arm.x) / std::numbers::pi * 18));
  });
  EXPECT_EQ(sectors.size(), 72);
}

TEST(Picture, arrows_and_texture_lie_along_the_flow) {
  for (const std::string layer : {"arrows", "lic"}) {
    const Image image = picture_of(
        periodic_box({1, 1, 0}, {"domain.cells=16", "initial.velocity=[1, 1]", "view.field=none",
                                 "view.overlays=none", "view.layers=" + layer}));
    Vec2 change(0);
    CellBox{{50, 50, 0}, {350, 350, 1}}.for_each([&](const Cell& pixel) {
      for (const int way : {0, 1})
        change[way] += std::abs(colour_at(image, pixel).r -
                                colour_at(image, Vec2(pixel) + Vec2(2, 2 - 4 * way)).r);
    });
    EXPECT_GT(change[1], 2 * change[0]) << layer;
  }
}

TEST(Orbit, the_q_surface_of_a_gaussian_vortex_has_its_radius) {
  // With u = r exp(-r^2 / a^2), Q = (1 - 2 s) exp(-2 s) for s = r^2 / a^2. That is 0.3033 at r = a
  // / 2.
  const std::string rate = "exp(-((x-0.5)^2+(z-0.5)^2)/0.09)";
  const Scene scene = periodic_box(
      {1, 1, 1},
      {"domain.cells=40", "initial.velocity=['(z-0.5)*" + rate + "', 0, '(0.5-x)*" + rate + "']",
       "reference={length=1, speed=1}", "view.q_level=0.3033", "view.layers=vortices",
       "view.overlays=none", "view.camera.elevation=0", "view.range=[0, 0.2]", "view.field=speed"});
  const Image image = picture_of(scene);
  const Camera camera(scene, Vec2(picture_size));
  int inside = 0;
  for (int x = 0; x < picture_size; ++x) {
    const Vec2 point(x + 0.5, picture_size / 2.0 + 0.5);
    const double miss = std::abs(glm::cross(camera.ray(point), Vec3(0.5) - camera.eye).y);
    if (std::abs(miss - 0.15) < 1.5 * camera.pixel) continue;
    const Vec3 colour = colour_at(image, point);
    ASSERT_EQ(colour.g - colour.r > 20, miss < 0.15) << "at " << miss;
    inside += miss < 0.15 ? 1 : 0;
  }
  EXPECT_GT(inside, 50);
}

TEST(Orbit, a_vortex_that_the_domain_cuts_has_a_plain_end) {
  const Image image = picture_of(periodic_box(
      {1, 1, 0.5},
      {"domain.cells=32", "view.layers=['vortices']", "view.overlays=[]", "view.field=speed",
       "view.range=[-100, 1]", "view.camera={azimuth=0, elevation=0}",
       "initial.velocity=['0.5 - y', 'x - 0.5', 0]"}));
  const Vec3 middle = colour_at(image, Vec2(picture_size / 2.0));
  EXPECT_GT(middle.g, 100);
  for (int n = -20; n < 20; ++n)
    EXPECT_TRUE(shows(image, {0.5 + n / double{picture_size}, 0.51}, middle)) << n;
}

TEST(Orbit, bodies_slices_lines_and_haze_hide_each_other_by_depth) {
  // The eye looks along -z at the middle, where a sphere reaches from z = 0.35 to 0.65.
  const auto middle = [](const Settings& settings) {
    const Settings sphere{"domain.size=[1, 1, 1]",
                          "body=[{shape='sphere', at=[0.5, 0.5, 0.5], diameter=0.3}]",
                          "view.overlays=none",
                          "view.camera={azimuth=0, elevation=0, target=[0.5, 0.5, 0.5]}",
                          "initial.velocity=[1, 0, 0]",
                          "view.field=speed",
                          "view.range=[0, 2]"};
    return colour_at(picture_of(small_tunnel(sphere + settings)), Vec2(picture_size / 2.0));
  };
  const Vec3 body = middle({"view.layers=none"});
  EXPECT_GT(body.r, 120);
  EXPECT_EQ(middle({"view.slice=0.2"}), body);
  EXPECT_LT(glm::distance(middle({"view.slice=0.8"}), entry(Colormap::aurora, 128)), 7);
  const auto line_at = [](const std::string& z) {
    return "rake=[{from=[0.1, 0.5, " + z + "], to=[0.1, 0.5, " + z + "], count=1}]";
  };
  EXPECT_EQ(middle({"view.layers=streamlines", line_at("0.2")}), body);
  EXPECT_GT(glm::distance(middle({"view.layers=streamlines", line_at("0.8")}), body), 60);
  const auto hazy = [&](const std::string& where) {
    return middle({"view.layers=volume,particles", "view.volume=speed",
                   "initial.velocity=['" + where + " ? 0.3 : 1', 0, 0]"});
  };
  const Vec3 clear = hazy("z < 0");
  EXPECT_LT(glm::distance(hazy("z < 0.3"), clear), 2);
  EXPECT_GT(glm::distance(hazy("z > 0.7"), clear), 40);
}

TEST(Orbit, a_pipes_wall_has_the_colour_of_poiseuilles_shear_and_lines_along_it) {
  // The shear is 8 mu U / D, or 0.8 Pa.
  const Settings pipe{"domain.size=[1.5, 1, 1]",
                      "domain.cells=24",
                      "fluid.viscosity=0.1",
                      "inflow.profile=developed",
                      "body=[{diameter=1, axis=[1, 0, 0], hollow=true}]",
                      "view.overlays=none",
                      "view.layers=none",
                      "view.surface=shear",
                      "view.camera={azimuth=0, elevation=0}"};
  const Scene scene = small_tunnel(pipe);
  const Reference reference = reference_in(scene);
  const double top = AutoRange(reference).update(scene, reference, {}).surface.range.y;
  const Vec3 found = colour_at(picture_of(scene, 3), Vec2(picture_size / 2.0));
  // The light changes only how bright it is.
  const int nearest = std::ranges::min(std::views::iota(0, 256), {}, [&](int n) {
    return glm::distance(glm::normalize(entry(Colormap::ember, n)), glm::normalize(found));
  });
  EXPECT_NEAR(nearest / 255.0 * top, 0.8, 0.04);

  const Image oiled = picture_of(small_tunnel(pipe + Settings{"view.layers=surface_lines"}), 3);
  Vec2 contrast(0);
  CellBox{{150, 170, 0}, {250, 230, 1}}.for_each([&](const Cell& at) {
    for (const int axis : {0, 1})
      contrast[axis] += glm::distance(colour_at(oiled, Vec3(at)),
                                      colour_at(oiled, Vec3(at) + inward_normal(2 * axis)));
  });
  EXPECT_GT(contrast.y, 5 * contrast.x + 1000);
}

TEST(Orbit, a_sphere_has_high_pressure_in_front_and_suction_at_its_sides) {
  const auto seen_from = [](const std::string& camera) {
    const Settings sphere{"domain.size=[2, 1, 1]",
                          "domain.cells=32",
                          "body=[{shape='sphere', at=[0.7, 0.5, 0.5], diameter=0.3}]",
                          "view.overlays=none",
                          "view.layers=none",
                          "view.surface=pressure",
                          "view.camera={" + camera + ", elevation=0, target=[0.7, 0.5, 0.5]}"};
    return colour_at(picture_of(small_tunnel(sphere), 3), Vec2(picture_size / 2.0));
  };
  const Vec3 nose = seen_from("azimuth=-90, zoom=12");
  EXPECT_GT(nose.r, 2 * nose.b);
  const Vec3 flank = seen_from("azimuth=0, zoom=3");
  EXPECT_GT(flank.b, 1.2 * flank.r);
}

TEST(Orbit, a_body_is_cut_away_or_seen_through_and_casts_a_shadow_on_the_floor) {
  const Settings tunnel{
      "domain.size=[1, 1, 1]",      "view.overlays=none",
      "initial.velocity=[1, 0, 0]", "view.field=speed",
      "view.range=[0, 2]",          "view.slice=0.3",
      "sides.bottom=wall",          "body=[{shape='sphere', at=[0.5, 0.5, 0.6], diameter=0.3}]"};
  const auto middle = [&](const Settings& settings) {
    return colour_at(picture_of(small_tunnel(tunnel + settings)), Vec2(picture_size / 2.0));
  };
  const std::string front = "view.camera={azimuth=0, elevation=0, target=[0.5, 0.5, 0.5]}";
  const Vec3 slice = entry(Colormap::aurora, 128);
  const Vec3 whole = middle({front});
  EXPECT_LT(glm::distance(middle({front, "view.bodies=cut"}), slice), 7);
  EXPECT_LT(glm::distance(middle({front, "view.bodies=transparent"}), glm::mix(slice, whole, 0.38)),
            7);
  const Settings floor{"view.layers=none",
                       "view.camera={azimuth=0, elevation=20, target=[0.7, 0, 0.37]}"};
  EXPECT_LT(middle(floor).r, 0.7 * middle(floor + Settings{"body=[]"}).r);
}

TEST(Camera, frames_a_small_body_and_its_wake_unless_the_scene_aims_it) {
  Scene scene = small_tunnel(
      {"domain.size=[2, 1, 1]", "body=[{shape='sphere', at=[0.3, 0.2, 0.8], diameter=0.1}]"});
  const Vec2 size(1280, 720);
  const Rect body = Camera(scene, size).covered_by(scene.body_boxes()[0]);
  EXPECT_GT(body.size().y, 0.2 * size.y);
  EXPECT_EQ(Rect(Vec2(0), size).grown(-10) & body, body);
  scene.view.camera.zoom = 1.1;
  EXPECT_EQ(framed_orbit(scene), scene.view.camera);
}

TEST(Labels, never_cover_each_other_or_leave_the_picture) {
  const Rect area{Vec2(0), {400, 300}};
  std::mt19937 chance(1);
  std::uniform_real_distribution<double> place(-20, 120);
  std::vector<Rect> taken;
  for (int n = 0; n < 60; ++n) {
    const Vec2 at(place(chance), place(chance));
    const auto room = free_place({at, at + Vec2(70, 20)}, taken, area, 100);
    if (!room) continue;
    EXPECT_EQ(*room & area, *room);
    for (const Rect& other : taken) EXPECT_TRUE((other & room->grown(-1e-3)).empty());
    taken.push_back(*room);
  }
  EXPECT_GT(taken.size(), 15);
}

TEST(Picture, neither_the_legend_nor_the_plots_cover_a_wake) {
  const Settings low{"domain.size=[1, 1]", "domain.cells=32", "body.post.at=[0.3, 0.1]",
                     "body.post.diameter=0.1", "view.field=speed"};
  const Image bare = picture_of(small_tunnel(low + Settings{"view.overlays=none"}), 0.5);
  const Image keyed = picture_of(small_tunnel(low + Settings{"view.overlays=legend"}), 0.5);
  EXPECT_NE(bare.bytes, keyed.bytes);
  EXPECT_TRUE(std::equal(bare.bytes.begin() + std::ssize(bare.bytes) / 2, bare.bytes.end(),
                         keyed.bytes.begin() + std::ssize(keyed.bytes) / 2));
  const FilmAreas areas(small_tunnel({"view.overlays=plots"}), {1280, 720}, true);
  EXPECT_LE(std::max(areas.flow.high.y, areas.twin.high.y), areas.plots.low.y);
}

TEST(Palette, changes_evenly_in_lightness) {
  const auto lightness = [](const Rgba& rgba) {
    const Vec3 linear =
        glm::pow((Vec3(rgba[0], rgba[1], rgba[2]) / 255.0 + 0.055) / 1.055, Vec3(2.4));
    return 116 * std::cbrt(glm::dot(linear, {0.2126, 0.7152, 0.0722})) -
           16;  // CIE L*, not the Oklab they are made in
  };
  for (const auto& [map, name, alias] : std::span(all<Colormap>).subspan(1)) {
    const Palette palette = palette_of(map);
    const int first = is_diverging(map) ? 128 : 0;
    const double usual = (lightness(palette[255]) - lightness(palette[first])) * 16 / (255 - first);
    for (int n = first; n + 16 < 256; n += 16) {
      EXPECT_NEAR((lightness(palette[n + 16]) - lightness(palette[n])) / usual, 1, 0.35)
          << name << " " << n;
      if (first > 0) {
        EXPECT_NEAR(lightness(palette[n]), lightness(palette[255 - n]), 5) << name << " " << n;
      }
    }
  }
}

TEST(AutoRange, holds_still_while_the_flow_swings_and_follows_when_it_grows) {
  const Scene scene = small_tunnel({"view.field=speed"});
  AutoRange range(Reference{});
  const auto top_for = [&](double peak) {
    Frame frame;
    frame.peak_speed = peak;
    return range.update(scene, {}, frame).field.range.y;
  };
  const double first = top_for(1.9);
  for (const double peak : {2.1, 1.6, 2.2, 1.5}) EXPECT_EQ(top_for(peak), first);
  EXPECT_EQ(top_for(3.5), 4);
}

}  // namespace
}  // namespace wakelab
