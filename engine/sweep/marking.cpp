#include "engine/sweep/marking.hpp"

#include <fmt/ranges.h>

#include "engine/io/csv.hpp"
#include "engine/run/checkpoint.hpp"
#include "engine/scene/check.hpp"
#include "engine/setup/pages.hpp"
#include "engine/setup/rules.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

/// An editor may have added .txt.
bool is_named_as_a_scene(const fs::path& path) {
  return extension_of(extension_of(path) == ".txt" ? path.stem() : path) == ".toml" ||
         is_checkpoint(path);
}

void add_folder(const fs::path& folder, const std::string& master, Submissions& found) try {
  std::set<fs::path> files;
  for (fs::recursive_directory_iterator item(folder, fs::directory_options::skip_permission_denied);
       item != fs::recursive_directory_iterator(); ++item) {
    std::error_code absent;
    if (item->path().filename().string().starts_with('.')) {
      item.disable_recursion_pending();
    } else if (item->is_regular_file(absent) && !fs::equivalent(item->path(), master, absent)) {
      files.insert(item->path());
    }
  }
  for (const fs::path& file : files) {
    if (!is_named_as_a_scene(file)) {
      found.left_out.push_back(file);
      continue;
    }
    // A course's site often gives each student a folder.
    const fs::path first = *file.lexically_relative(folder).begin();
    found.entries.push_back({file, (first == file.filename() ? first.stem() : first).string()});
  }
} catch (const fs::filesystem_error& error) {
  throw InputError(
      fmt::format("{}: cannot read the folder: {}.", folder.string(), error.code().message()));
}

/// Those that are shown, unless the student's own were put aside with a later page.
std::vector<Body> bodies_handed_in(const Scene& shown, const Scene& last) {
  const bool is_put_aside = std::ranges::any_of(
      shown.lesson.steps, [](const LessonStep& step) { return !step.drawn.empty(); });
  return (is_put_aside ? last : shown).bodies;
}

}  // namespace

std::string Entry::csv_header() {
  return "file,student,valid,reason,cd,cd_uncertainty,cl,strouhal,settled,warnings\n";
}

std::string Entry::csv_row() const {
  const auto joined = [](const std::vector<std::string>& lines, const char* gap) {
    return csv_field(fmt::format("{}", fmt::join(lines, gap)));
  };
  const std::string verdict =
      fmt::format("{},{},{},{}", csv_field(file.string()), csv_field(student), reasons.empty(),
                  joined(reasons, " "));
  if (!forces) return verdict + ",,,,,,\n";
  return fmt::format("{},{:.7g},{:.2g},{:.7g},{},{},{}\n", verdict, forces->cd,
                     forces->cd_uncertainty, forces->cl,
                     forces->strouhal ? fmt::format("{:.7g}", *forces->strouhal) : "",
                     forces->settled, joined(forces->warnings, " "));
}

Submissions find_submissions(const std::vector<std::string>& paths, const std::string& master) {
  Submissions found;
  for (const fs::path path : paths) {
    std::error_code absent;
    fs::is_directory(path, absent) ? add_folder(path, master, found)
                                   : found.entries.push_back({path, path.stem().string()});
  }
  if (found.entries.empty())
    throw InputError(fmt::format("{}: there is no scene in it. Homework ends in .toml.",
                                 fmt::join(paths, ", ")));
  return found;
}

Master::Master(const Scene& scene)
    : scene_(edited(on_page(scene, scene.lesson.last_page()), {})), held_(fixed_values(scene)) {
  scene_.events.clear();
}

void Master::check(Entry& entry) const try {
  if (std::error_code absent; !fs::is_regular_file(entry.file, absent))
    throw InputError("There is no such file.");
  if (!is_checkpoint(entry.file) && !is_scene_file(entry.file.string()))
    throw InputError("It is not a scene. Hand in the file that Save writes.");
  const Scene shown = Opened(entry.file.string()).scene;
  if (const std::string_view name = trimmed(shown.lesson.student); !name.empty())
    entry.student = name;
  if (shown.dimension() != scene_.dimension())
    throw InputError(
        fmt::format("It is {}D, and the task is {}D.", shown.dimension(), scene_.dimension()));
  const Scene last = on_page(shown, shown.lesson.last_page());
  Scene tunnel = scene_;
  tunnel.bodies = bodies_handed_in(shown, last);
  if (tunnel.bodies.empty()) throw InputError("It has no body.");
  check_scene(tunnel);

  const auto note = [&](const Ruling& ruling) {
    if (!ruling.is_met) entry.reasons.push_back(ruling.text + ".");
  };
  std::ranges::for_each(rule_on_bodies(scene_.lesson, tunnel, Obstacles(tunnel)), note);
  if (entry.reasons.empty()) entry.tunnel = std::move(tunnel);
  // A file with no lesson is only bodies, and says nothing of the tunnel.
  if (shown.lesson.exists()) note(rule_on_keys(last, held_));
} catch (const InputError& error) {
  entry.reasons.emplace_back(error.what());
}

}  // namespace wakelab
