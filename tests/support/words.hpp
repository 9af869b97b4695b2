#pragma once

#include <string>
#include <vector>

namespace wakelab {

using Words = std::vector<std::string>;

/// It joins Settings too, which are the same type.
inline Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace wakelab
