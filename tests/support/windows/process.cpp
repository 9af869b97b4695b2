// A test that starts programs needs Linux's tools. `.ci/ports` runs it there, on wakelab.exe.
#include <gtest/gtest.h>

#include "tests/support/programs.hpp"

namespace wakelab {

std::string wakelab_program() { return "wakelab"; }

void enlarge_stacks() {}

Process::Process(const Words& /*words*/, const std::filesystem::path& /*folder*/) {
  const char* reason = "it starts other programs";
  [&] { GTEST_SKIP() << reason; }();
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, reason});
}

Process::~Process() = default;
void Process::signal(int /*number*/) const {}
Outcome Process::wait() { return {}; }

}  // namespace wakelab
