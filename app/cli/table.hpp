#pragma once

#include <cstdio>

#include "app/cli/failures.hpp"
#include "engine/base/error.hpp"
#include "engine/base/files.hpp"

namespace wakelab {

/// Rows that take long to come, each kept at once. They go to standard output unless there is a
/// file that takes them.
class Table {
 public:
  Table(std::string header, std::string path, Failures& failures)
      : text_(std::move(header)), path_(std::move(path)), failures_(failures) {
    if (path_.empty()) std::fputs(text_.c_str(), stdout);
  }

  void add(const std::string& row) {
    text_ += row;
    if (!path_.empty() && failures_.attempt([&] { write_file(path_, text_); })) return;
    const std::string& news = std::exchange(path_, {}).empty() ? row : text_;
    std::fwrite(news.data(), 1, news.size(), stdout);
    if (std::fflush(stdout) != 0) throw RunError("cannot write to standard output.");
  }

 private:
  std::string text_;
  std::string path_;
  Failures& failures_;
};

}  // namespace wakelab
