// What a restless student might do. WAKELAB_TEST_ACTIONS and WAKELAB_TEST_SEED make it longer.
#include <fmt/format.h>

#include <random>

#include "app/record/encoder.hpp"
#include "app/record/studio.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/brush.hpp"
#include "engine/setup/heat_edits.hpp"
#include "engine/setup/operations.hpp"
#include "tests/live/desk.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

Scene small_lesson() {
  return small_tunnel({"domain.cells=32", "view.pace=1", R"(lesson={ text = "A post.", step = [
      { set = { "inflow.speed" = 2 }, compare = true },
      { set = { body = [{ name = "wing", naca = "2412", chord = 0.4 }] }, restart = true },
      { set = { "body.wing.angle" = 20, "fluid.reynolds" = 300 }, compare = true },
      { set = { body = [] } }] })"});
}

class Student {
 public:
  explicit Student(unsigned seed) : random_(seed) {}

  /// Returns what it did.
  std::string act() {
    const SharedScene before = desk_.document().now().scene;
    scene_ = *before;
    std::string action = one_in(3) ? work_on_the_document() : edit();
    if (scene_ != *before) desk_.send(command::Change{before, std::make_shared<Scene>(scene_)});
    desk_.send(command::EndEdit{});
    return action;
  }

  void watch() {
    const Scene scene = desk_.scene();
    double step = usual_time_step(scene, reference_in(scene));
    desk_.send(
        command::Perform{[&](Run& run) { step = std::min(step, run.flow().units().seconds); }},
        command::Pause{one_in(8)});
    const double seconds = step * spread(1, scene.dimension() == 2 ? 500 : 120) / *scene.view.pace;
    for (int frames = 1 + static_cast<int>(seconds / 0.1), n = 0; n < frames; ++n) {
      desk_.tick(seconds / frames);
      look_at_a_frame();
    }
    if (const auto notice = desk_.controller.take_notice(); notice && notice->remedy) {
      ASSERT_FALSE(desk_.status().scene->scheme().stores_moments() &&
                   scene.scheme().stores_moments())
          << notice->text;
      desk_.send(command::Cure{notice->remedy->solver});
    } else if (notice) {
      ASSERT_THAT(notice->text, testing::Not(testing::AnyOf(testing::HasSubstr("has stopped"),
                                                            testing::HasSubstr("Paused"),
                                                            testing::HasSubstr("has failed"))));
    }
    desk_.send(command::Pause{true});
    const Status status = desk_.status();
    ASSERT_TRUE(status.is_current);
    ASSERT_TRUE(status.scene->Case::operator==(status.document->scene()));
    desk_.send(command::Perform{[](Run& run) {
      for (const double value : run.flow().monitors().total().last())
        ASSERT_TRUE(std::isfinite(value));
      const Drawing drawing(run);
      for (const Strips& strips : drawing.frame.strips) {
        for (const auto& line : drawing.lines(strips.layer))
          for (const Vec3& at : line)
            ASSERT_LT(glm::length(at), 4)
                << name_of(strips.layer) << " in " << scene_text(run.scene());
      }
    }});
  }

 private:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  double spread(double low, double high) {
    return std::exp(between(std::log(low), std::log(high)));
  }
  bool one_in(unsigned count) { return random_() % count == 0; }
  Vec3 anywhere() { return {between(-0.1, 2.1), between(-0.1, 1.1), scene_.slice()}; }

  template <class List>
  auto any_of(const List& list) {
    return list[random_() % list.size()];
  }

  std::string brush(bool erases) {
    BrushStroke stroke({spread(0.005, 0.4),
                        scene_.dimension() == 3 && one_in(2) ? std::optional(0.2) : std::nullopt,
                        erases});
    const bool shuts = one_in(6);
    for (int n = 0; n < 3; ++n)
      stroke.move_to(scene_,
                     shuts ? Vec3(anywhere().x, n * 0.7 - 0.2, scene_.slice()) : anywhere());
    stroke.finish(scene_);
    return erases ? "erase" : "paint";
  }

  std::string edit_body() {
    if (scene_.bodies.empty() || one_in(5)) {
      add_body(scene_, any_of(std::array{ShapeKind::sphere, ShapeKind::box, ShapeKind::airfoil}));
      return "add";
    }
    Body& body = scene_.bodies[random_() % scene_.bodies.size()];
    const double speed = scene_.inflow.speed;
    if (one_in(2)) {
      body.at = body.points.empty() ? anywhere()
                                    : body.at + Vec3(between(-0.5, 0.5), between(-0.5, 0.5), 0);
      return "drag";
    }
    if (one_in(3)) return rebuild(body);
    if (one_in(2) && !body.hollow && body.part_of.empty()) return let_go(body);
    body.angle = between(-90, 90);
    if (body.hollow || !body.part_of.empty()) return "turn";
    body.spin = one_in(2) ? 0 : speed * between(-40, 40);
    body.oscillation = {{0, one_in(2) ? 0 : between(0, 0.3), 0}, 0, speed * spread(0.05, 3)};
    return "set in motion";
  }

  std::string let_go(Body& body) {
    Freedom& free = body.free;
    if (free.is_on() && one_in(2)) {
      free.held = !free.held;
      free.offset = free.held ? Vec3(between(-0.5, 0.5), between(-0.5, 0.5), 0) : Vec3(0);
      return "pull or release";
    }
    free = {};
    free.along = any_of(std::array<std::set<Axis>, 3>{{{}, {Axis::y}, {Axis::x, Axis::y}}});
    free.turn = one_in(2);
    free.density = scene_.fluid.density * spread(0.1, 1e4);
    if (one_in(2)) free.stiffness = Vec3(1, 1, 0) * spread(0.01, 1e4);
    return "let go";
  }

  std::string warm() {
    if (scene_.heat && one_in(6)) {
      remove_heat(scene_);
      return "turn heat off";
    }
    add_heat(scene_, reference_in(scene_));
    const auto surface =
        any_of(std::array<ThermalSurface, 3>{{{.temperature = between(-20, 100)},
                                              {.heat_flux = between(-5, 5)},
                                              {.conductivity = spread(0.01, 50)}}});
    if (Side& floor = scene_.sides[2]; floor.is_closed() && !surface.conductivity)
      floor.thermal = surface;
    for (Body& body : scene_.bodies) {
      if (!body.hollow && body.part_of.empty() && one_in(2)) body.thermal = surface;
    }
    const Reference reference = reference_in(scene_);
    if (reference.heat.value().rayleigh > 0 && one_in(2))
      set_rayleigh(scene_, reference,
                   std::min(spread(100, 1e10), 30 * reference.heat.value().rayleigh));
    else
      set_prandtl(scene_, reference, spread(0.01, 100));
    return "heat";
  }

  std::string rebuild(Body& body) {
    const Body& first = scene_.bodies[0];
    if (scene_.dimension() == 3 && one_in(2)) {
      body.axis = one_in(3) ? Vec3(between(-1, 1), between(-1, 1), 1)
                            : inward_normal(static_cast<int>(random_() % 6));
      if (body.is_flat()) body.span = between(0.2, 0.6);
      return "tilt";
    }
    if (&body != &first && !body.hollow && !first.hollow && first.part_of.empty() && one_in(2)) {
      if (body.is_flat() && scene_.dimension() == 3) body.span = between(0.2, 0.6);
      join(scene_, body.name, first.name);
      return "join";
    }
    if (body.part_of.empty() && !scene_.wholes().contains(body.name)) {
      static_cast<BodyMotion&>(body) = {};
      body.hollow = !body.hollow;
    }
    return "hollow";
  }

  std::string switch_solver() {
    if (one_in(3))
      set_lattice(scene_, one_in(2) ? Lattice::d2q9 : any_of(all<Lattice>).value, 8000);
    if (scene_.dimension() == 3 && scene_.finest_level() > 1) nest();
    const Collision collision = one_in(2) ? Collision::automatic : any_of(all<Collision>).value;
    if (works_on(collision, scene_.scheme().lattice)) scene_.solver.collision = collision;
    scene_.solver.precision = any_of(all<Precision>).value;
    scene_.domain.cells =
        scene_.dimension() == 2 ? any_of(std::array{17, 32, 45}) : any_of(std::array{11, 16});
    return "switch to " + scene_.scheme().label();
  }

  std::string nest() {
    const int most = scene_.dimension() == 2 ? 2 : 1;
    scene_.domain.refine = static_cast<int>(random_() % (most + 1));
    scene_.domain.surroundings = {one_in(2) ? 0 : spread(0.05, 5), one_in(4)};
    scene_.refinements.clear();
    if (one_in(2)) {
      const Vec3 inside(between(0.1, 1.9), between(0.1, 0.9), 0);
      scene_.refinements = {{inside, anywhere(), 1 + static_cast<int>(random_() % most)}};
    }
    if (scene_.domain.surroundings.is_automatic) scene_.domain.surroundings.distance = 0;
    return fmt::format("{} levels above 0", scene_.finest_level());
  }

  std::string look() {
    scene_.view.layers = {any_of(all<Layer>).value, any_of(all<Layer>).value, Layer::dye,
                          Layer::slice};
    scene_.view.average = one_in(3);
    if (scene_.heat && one_in(2)) scene_.view.volume = Haze::temperature;
    scene_.view.frame = any_of(all<ReferenceFrame>).value;
    scene_.view.mode = any_of(all<Mode>).value;
    scene_.rakes = {{"rake", anywhere(), anywhere(), 3}};
    scene_.dyes = {{{anywhere(), anywhere()}, spread(0.01, 1)}};
    return "look";
  }

  void look_at_a_frame() {
    std::optional<FrameReply> reply;
    do {
      samples_.resize(std::max(samples_.size(), reply ? reply->samples : 0));
      reply = desk_.controller.draw(
          {{{Vec2(0), {2, 1}}}, {samples_.data(), {}}, samples_.size(), true});
    } while (reply && !reply->frame);
    if (!reply) return;
    for (const auto& sample : std::span(samples_).first(reply->frame->planes[0].count()))
      ASSERT_TRUE(std::isfinite(sample.pressure + sample.velocity[0] + sample.velocity[1]));
  }

  /// The file must hold the scene as it is, and may be opened in its place.
  std::string save() {
    desk_.send(command::EndTake{});
    Scene shown = desk_.document().to_save();
    const std::string path = (folder_ / "saved.toml").string();
    save_scene(shown, path, Copies::if_needed);
    desk_.send(command::MarkSaved{path});
    EXPECT_FALSE(desk_.document().is_modified());
    const Opened opened(path);
    EXPECT_EQ(scene_text(Scene(static_cast<const Case&>(opened.scene))),
              scene_text(Scene(static_cast<const Case&>(shown))));
    EXPECT_EQ(opened.scene.lesson.page, shown.lesson.page);
    if (one_in(3)) desk_.send(command::Open{opened, opened.scene});
    return "save";
  }

  std::string keep_a_checkpoint() {
    const std::string path = (folder_ / "saved.h5").string();
    const int64_t step = desk_.status().step;
    desk_.send(command::Perform{[&](Run& run) { save_checkpoint(run, path); }});
    if (desk_.status().step != step) return "try to save a flow that has diverged";
    const Opened opened(path);
    desk_.send(command::Open{opened, opened.scene});
    EXPECT_EQ(desk_.status().step, step);
    return "save a checkpoint and open it";
  }

  /// As the window paces a recording, and now and then a real one of two frames.
  std::string record() {
    desk_.send(command::Beat{one_in(2) ? 0 : *scene_.view.pace / 10});
    if (!one_in(12)) return "start or stop a recording";
    desk_.send(command::Perform{[&](Run& run) {
      const Instruments instruments;
      Studio studio(run, instruments, {64, 32});
      const std::unique_ptr<Encoder> encoder = open_encoder(folder_ / "film", {64, 32}, 30);
      for (int n = 0; n < 2; ++n) encoder->add(studio.shoot());
    }});
    EXPECT_TRUE(remove(folder_ / "film/frame_00001.png"));
    return "record";
  }

  std::string undo() {
    const bool can_undo = desk_.document().history().can_undo();
    const Scene before = desk_.document().base();
    desk_.send(command::Undo{});
    if (one_in(2) || !can_undo || desk_.document().is_taking() || !before.events.empty())
      return "undo";
    desk_.send(command::Redo{});
    EXPECT_EQ(scene_text(desk_.document().base()),
              scene_text(History::seen_from(before, desk_.document().base())));
    return "undo and redo";
  }

  std::string work_on_the_document() {
    switch (random_() % 14) {
      case 0:
      case 1:
      case 2: return undo();
      case 3: desk_.send(command::Redo{}); return "redo";
      case 4: desk_.send(command::Compare{one_in(2)}); return "compare";
      case 5:
        if (const auto past = desk_.status().past; past && !past->empty())
          desk_.send(command::Rewind{any_of(*past)});
        return "rewind";
      case 6:
      case 7: desk_.send(command::TurnPage{1}); return "page down";
      case 8: desk_.send(command::TurnPage{-1}); return "page up";
      case 9: return record();
      case 10: return save();
      case 11: return keep_a_checkpoint();
      case 12:
        one_in(3) ? desk_.send(command::BeginTake{}) : desk_.send(command::EndTake{});
        return "begin or end a take";
      default:
        one_in(3) ? desk_.send(opening(small_lesson())) : desk_.send(command::Restart{});
        return "open the lesson or restart";
    }
  }

  std::string edit() {
    switch (random_() % 17) {
      case 15:
      case 16: return warm();
      case 14: return nest();
      case 0:
      case 1: return brush(false);
      case 2: return brush(true);
      case 3:
      case 4:
      case 5: return edit_body();
      case 6:
      case 7:
        scene_.fluid.viscosity =
            scene_.inflow.speed * 0.3 / any_of(std::array{0.1, 1e7, spread(0.1, 1e7)});
        return fmt::format("viscosity {}", *scene_.fluid.viscosity);
      case 8: set_driving_speed(scene_, spread(0.1, 10)); return "speed";
      case 9: return switch_solver();
      case 11: return look();
      case 12:
        desk_.send(command::Push{{anywhere(), anywhere(), spread(0.01, 0.5)}});
        return "stir";
      case 10:
        scene_.sides[2] = scene_.sides[3] = {any_of(
            std::array{SideKind::wall, SideKind::slip, SideKind::free_stream, SideKind::periodic})};
        scene_.sides[1] =
            one_in(3) ? Side{SideKind::pressure, {}, {between(-2, 2)}} : Side{SideKind::outflow};
        return "sides";
      default:

        if (one_in(2) || scene_.bodies.size() > 8) scene_.bodies.clear();
        return "clear";
    }
  }

  std::mt19937 random_;
  Desk desk_{small_lesson()};
  Scene scene_;  // the draft
  TemporaryFolder folder_;
  std::vector<physics::Sample> samples_;
};

TEST(RandomActions, never_blow_up_the_default_solver_or_show_a_nan) {
  Student student(test_seed());
  for (int n = 0; n < test_actions(); ++n) {
    SCOPED_TRACE(fmt::format("action {}: {}", n, student.act()));
    student.watch();
    ASSERT_FALSE(HasFailure());
  }
}

}  // namespace
}  // namespace wakelab
