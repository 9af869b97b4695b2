#include <fmt/format.h>

#include <sstream>
#include "app/cli/commands.hpp"
#include "app/cli/failures.hpp"
#include "app/cli/plans.hpp"
#include "app/cli/summary.hpp"
#include "app/record/studio.hpp"
#include "engine/base/timing.hpp"
#include "engine/scene/check.hpp"
#include "engine/setup/pages.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {
namespace {

/// Null and false count as 0.
double claimed_value(const Json& summary, const std::string& name) {
  const Json* node = &summary;
  for (std::istringstream words(name); !words.eof();) {
    std::string word;
    std::getline(words, word, '.');
    const size_t index = std::string_view("xyz").find(word);
    if (node->is_array() && word.size() == 1 && index < node->size()) {
      node = &(*node)[index];
    } else {
      if (!node->contains(word)) return std::nan("");
      node = &(*node)[word];
    }
  }
  return node->is_number()                            ? node->get<double>()
         : node->is_structured() || node->is_string() ? std::nan("")
         : *node == true                              ? 1
                                                      : 0;
}

class Rehearsal {
 public:
  Rehearsal(const Scene& scene, const Device& device, const RehearseOptions& options)
      : options_(options), run_(std::make_unique<Run>(scene, device)) {}

  void take(const LessonStep& step) {
    const Scene scene = edited(run_->scene(), step.set);
    if (!step.restart && have_same_lattice(scene, run_->scene())) return run_->update(scene);
    auto next = std::make_unique<Run>(scene, run_->flow().device());
    if (!step.restart) next->take_over(*run_);
    run_ = std::move(next);
  }

  /// True if every claim holds. Means are over the second half of the time.
  bool watch(size_t page, double time, const Claims& claims) {
    Run& run = *run_;
    const FlowView& flow = run.flow();
    const double end = flow.time() + time;
    const Stopwatch clock;
    Instruments instruments;
    std::optional<Studio> studio;
    if (!options_.pictures.empty())
      studio.emplace(run, instruments, options_.size.value_or(gl::Size(1280, 720)));
    run.advance_towards(end);
    instruments.prepare(flow, run.scene());
    run.advance(Instruments::lead);
    run.simulation().check_health();
    fmt::print("{}, after {:.1f} s of work\n",
               page == 0 ? "The opening" : fmt::format("Step {}", page), clock.seconds());
    if (studio)
      failures_.attempt([&] {
        save_png(studio->shoot(),
                 std::filesystem::path(options_.pictures) / fmt::format("page_{}.png", page));
      });

    const Json summary = summary_of(
        {flow, "", end - time / 2, 0, 0, Trust::rough, {}, instruments.read(flow, run.scene())});
    bool holds = true;
    for (const auto& [name, range] : claims) {
      const double value = claimed_value(summary, name);
      const bool is_inside = value >= range.x && value <= range.y;
      fmt::print("  {:<6} {} is {}, claimed from {:g} to {:g}\n", is_inside ? "holds" : "FAILS",
                 name, std::isnan(value) ? "not in the summary" : fmt::format("{:.4g}", value),
                 range.x, range.y);
      holds = holds && is_inside;
    }
    for (const std::string& warning :
         warnings_from(assess(flow, end - time / 2, run.scene().lesson)))
      fmt::print("  {}\n", warning);
    std::fflush(stdout);
    return holds;
  }

  [[nodiscard]] const Failures& failures() const { return failures_; }

 private:
  const RehearseOptions& options_;
  Failures failures_;
  std::unique_ptr<Run> run_;
};

/// Finds a misspelt key before any time is spent.
void check_keys(Scene scene) {
  const Lesson lesson = scene.lesson;
  for (size_t n = 0; n < lesson.controls.size(); ++n) {
    if (!number_at(scene, lesson.controls[n].key))
      throw KeyError(fmt::format("lesson.control.{}.key", n + 1),
                     "it names no number of the scene. Give a key as --set takes it.");
  }
  for (size_t n = 0; n < lesson.steps.size(); ++n) {
    try {
      scene = edited(scene, lesson.steps[n].set);
    } catch (const InputError& error) {
      throw KeyError(fmt::format("lesson.step.{}.set", n + 1), error.what());
    }
  }
}

}  // namespace

int rehearse_command(const CommonOptions& common, const RehearseOptions& options) {
  const Opened opened(common.scene, common.settings, common.imports);
  const Lesson& lesson = opened.scene.lesson;
  if (!lesson.exists())
    throw InputError(opened.name + " has no [lesson]. `wakelab scenes poiseuille` prints one.");
  const Scene opening = on_page(opened.scene, 0);
  check_keys(opening);
  plan_files(opened, options);
  const Device device = choose_device(common.device, opening);
  Rehearsal rehearsal(with_resolution(opening, device), device, options);
  bool holds = rehearsal.watch(0, lesson.time, lesson.claims);
  for (size_t n = 0; n < lesson.steps.size(); ++n) {
    rehearsal.take(lesson.steps[n]);
    holds = rehearsal.watch(n + 1, lesson.steps[n].time, lesson.steps[n].claims) && holds;
  }
  rehearsal.failures().report();
  return holds ? exit_done : exit_failed;
}

}  // namespace wakelab
