#pragma once

#include <filesystem>
#include <map>

#include "engine/scene/scene.hpp"

namespace wakelab {

/// The files of one command. An output is refused, with an InputError, if it would replace an input
/// or another output, whatever links and spellings lead there. Name the inputs first.
///
/// A `role` says what a file is in a message: "the scene", "--csv a.csv". An empty path, a device
/// and a pipe clash with nothing.
class FilePlan {
 public:
  void reads(const std::filesystem::path& path, const std::string& role);
  /// Those of its bodies, and those that its events and its lesson name.
  void reads_shapes_of(const Scene& scene);
  void reads_shapes_of(const Edit& edit);

  /// It may take the place of an input that has the role `successor_to`.
  void writes(const std::filesystem::path& path, const std::string& role,
              std::string_view successor_to = {});
  /// Any of STEM00000ENDING, STEM00001ENDING and so on.
  void writes_series(const std::filesystem::path& stem, const std::string& ending,
                     const std::string& role);
  /// Other files may share it.
  void writes_into(const std::filesystem::path& folder, const std::string& role);

 private:
  struct Use {
    std::string role;
    bool is_input;
  };
  struct Numbered {
    std::string stem;
    std::string ending;
    Use use;
    [[nodiscard]] bool holds(std::string_view path) const;
  };

  [[noreturn]] static void refuse(const std::string& role, const std::filesystem::path& path,
                                  const Use& other);

  std::map<std::filesystem::path, Use> files_;  // all three by their real paths
  std::map<std::filesystem::path, Use> folders_;
  std::vector<Numbered> series_;
};

}  // namespace wakelab
