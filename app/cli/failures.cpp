#include "app/cli/failures.hpp"

#include <fmt/format.h>

#include "engine/base/error.hpp"

namespace wakelab {

bool Failures::attempt(const std::function<void()>& work) try {
  work();
  return true;
} catch (const std::exception& error) {
  note(error);
  return false;
}

void Failures::note(const std::exception& error) {
  if (messages_.empty()) is_bad_input_ = dynamic_cast<const InputError*>(&error) != nullptr;
  const std::string message = message_of(error);
  if (std::ranges::count(messages_, message) == 0) messages_.push_back(message);
}

void Failures::report() const {
  if (messages_.empty()) return;
  const std::string all = fmt::format("{}", fmt::join(messages_, " Also, "));
  is_bad_input_ ? throw InputError(all) : throw RunError(all);
}

}  // namespace wakelab
