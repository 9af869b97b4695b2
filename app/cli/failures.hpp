#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

namespace wakelab {

/// What has gone wrong in a command that goes on to finish all that it still can.
class Failures {
 public:
  /// False if the work threw, which is then noted.
  bool attempt(const std::function<void()>& work);
  void note(const std::exception& error);

  [[nodiscard]] const std::vector<std::string>& messages() const { return messages_; }

  /// Throws them as one, if there are any: as an InputError if the first was one.
  void report() const;

 private:
  std::vector<std::string> messages_;
  bool is_bad_input_ = false;
};

}  // namespace wakelab
