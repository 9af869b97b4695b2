#pragma once

#include <memory>

#include "engine/scene/course.hpp"

namespace wakelab {

/// A scene's events, in the order in which they were written. Copies share them, since a scene is
/// copied at every edit and may have thousands.
class Events {
 public:
  Events() = default;
  explicit Events(std::vector<Event> events);
  /// There is no move, which would leave one with no list at all.
  Events(const Events&) = default;
  Events& operator=(const Events&) = default;

  [[nodiscard]] const std::vector<Event>& all() const { return data_->events; }
  [[nodiscard]] auto begin() const { return all().begin(); }
  [[nodiscard]] auto end() const { return all().end(); }
  [[nodiscard]] size_t size() const { return all().size(); }
  [[nodiscard]] bool empty() const { return all().empty(); }
  [[nodiscard]] const Event& at(size_t index) const { return all().at(index); }
  void clear() { *this = {}; }

  /// The indices of those that are under way after `from` and up to `to`, by their times.
  [[nodiscard]] std::vector<size_t> during(double from, double to) const;
  /// When the last is over; 0 if there is none.
  [[nodiscard]] double end_time() const { return empty() ? 0 : data_->ends.back(); }

  bool operator==(const Events& other) const {
    return data_ == other.data_ || all() == other.all();
  }

 private:
  struct Data {
    std::vector<Event> events;
    std::vector<size_t> order;
    std::vector<double> ends;  // the latest so far, in that order
  };
  std::shared_ptr<const Data> data_ = std::make_shared<Data>();
};

}  // namespace wakelab
