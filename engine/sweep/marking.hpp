// Homework, checked against the teacher's master and run in its tunnel.
#pragma once

#include <filesystem>

#include "engine/sweep/forces.hpp"

namespace wakelab {

/// One file that was handed in.
struct Entry {
  std::filesystem::path file;
  std::string student;                    // until the file names one, its own name
  std::vector<std::string> reasons = {};  // why it is not valid
  std::optional<Scene> tunnel = {};       // the master's, if the entry's bodies may be run in it
  std::optional<Forces> forces = {};

  static std::string csv_header();
  [[nodiscard]] std::string csv_row() const;
};

struct Submissions {
  std::vector<Entry> entries;
  std::vector<std::filesystem::path> left_out;  // which are not scenes, by their endings
};

/// These files, and in order of their names the scenes in these folders and below, but for the
/// master. Throws InputError.
Submissions find_submissions(const std::vector<std::string>& paths, const std::string& master);

class Master {
 public:
  /// Throws InputError.
  explicit Master(const Scene& scene);

  /// On its last page.
  [[nodiscard]] const Scene& scene() const { return scene_; }

  /// Reads the entry, and judges it by the master's rules. What goes wrong becomes a reason.
  void check(Entry& entry) const;

 private:
  Scene scene_;
  Edits held_;
};

}  // namespace wakelab
