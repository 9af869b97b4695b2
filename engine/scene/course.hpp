// The parts of a scene that teach: instruments, the timeline, a sweep and a lesson.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/names.hpp"
#include "engine/scene/formula.hpp"
#include "engine/scene/value.hpp"

namespace wakelab {

enum class InstrumentKind { line, surface, volume, loop, streamline, duct };

constexpr auto names(InstrumentKind /*tag*/) {
  using enum InstrumentKind;
  return std::to_array<Named<InstrumentKind>>({{line, "line", "profile"},
                                               {surface, "surface"},
                                               {volume, "volume", "control_volume"},
                                               {loop, "loop", "circulation"},
                                               {streamline, "streamline", "bernoulli"},
                                               {duct, "duct"}});
}

struct Instrument {
  std::string name;
  InstrumentKind kind = InstrumentKind::line;
  Vec3 from{0};  // an end, a corner, or a point of the streamline
  Vec3 to{0};
  std::string body = {};               // surface; if empty, the first
  std::optional<Formula> theory = {};  // line: what the velocity in x should be

  [[nodiscard]] bool has_two_ends() const {
    return kind != InstrumentKind::surface && kind != InstrumentKind::streamline;
  }
  /// Whether its ends are those of a line, and not corners.
  [[nodiscard]] bool is_straight() const {
    return kind == InstrumentKind::line || kind == InstrumentKind::duct;
  }
  [[nodiscard]] Box box() const { return {glm::min(from, to), glm::max(from, to)}; }
  bool operator==(const Instrument&) const = default;
};

/// One movement of a stick through the fluid.
struct Stir {
  Vec3 from{0};
  Vec3 to{0};
  double width = 0.05;
  bool operator==(const Stir&) const = default;
};

/// An edit that is made at a simulated time.
struct Event {
  double time = 0;
  double ramp = 0;  // seconds in which numbers move to their new values
  Edits set = {};
  std::optional<std::string> caption = {};
  Stir stir = {};

  [[nodiscard]] double end() const { return time + ramp; }
  bool operator==(const Event&) const = default;
};

/// What a sweep varies unless it is told otherwise.
struct SweepPlan {
  std::string key;
  std::vector<double> values;
  bool operator==(const SweepPlan&) const = default;
};

/// The least and the most that fields of the run's summary may be, by their dotted names.
using Claims = std::map<std::string, Vec2>;

struct LessonStep {
  std::string ask;
  Edits set;
  bool restart = false;
  bool compare = false;
  std::string answer;
  double time = 0;  // until the answer shows
  Claims claims;
  Edits undo;   // that take it back, while it is in force
  Edits drawn;  // the user's bodies for a step that replaces them all, while it is not
  bool operator==(const LessonStep&) const = default;
};

/// A slider for one key.
struct LessonControl {
  std::string key;
  std::string label;
  Vec2 range{0, 1};
  bool operator==(const LessonControl&) const = default;
};

/// What homework must meet, besides lying in the lesson's area.
struct Rules {
  std::optional<double> least_height;  // of the bodies' shadow along the stream
  std::optional<double> least_volume;  // in 2D, an area
  bool passive = false;                // no body may move, blow or be hollow
  std::vector<std::string> fixed;      // keys and tables that keep their values of the last page
  Edits held;                          // those values, which a student's file carries

  bool operator==(const Rules&) const = default;
};

/// The class predicts what a step will do, watches it, and then hears why.
enum class Beat { opening, predict, watch, explain };

constexpr auto names(Beat /*tag*/) {
  using enum Beat;
  return std::to_array<Named<Beat>>(
      {{opening, "opening"}, {predict, "predict"}, {watch, "watch"}, {explain, "explain"}});
}

struct Lesson {
  std::string topic;  // under which the gallery lists it
  std::string text;
  double time = 0;           // until the flow has developed
  bool resumes = true;       // from that flow, once it has been seen
  std::optional<Rect> area;  // in which bodies are to be drawn
  Rules rules;
  std::string student;
  Claims claims;
  std::vector<LessonControl> controls;
  std::vector<LessonStep> steps;
  /// 0 is the text; then each step has two, before it is tried and after.
  int page = 0;
  bool hides_answer = false;  // on a page after a step

  [[nodiscard]] bool exists() const { return !text.empty() || !steps.empty(); }
  [[nodiscard]] bool is_homework() const { return area || rules != Rules{}; }
  /// Not on the opening page.
  [[nodiscard]] const LessonStep& step() const { return steps.at((page - 1) / 2); }
  [[nodiscard]] Beat beat() const {
    return page == 0       ? Beat::opening
           : page % 2 == 1 ? Beat::predict
           : hides_answer  ? Beat::watch
                           : Beat::explain;
  }
  [[nodiscard]] int last_page() const { return 2 * static_cast<int>(steps.size()); }
  bool operator==(const Lesson&) const = default;
};

}  // namespace wakelab
