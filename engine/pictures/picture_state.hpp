#pragma once

#include "engine/pictures/sample_grid.hpp"

namespace wakelab {

/// What floats in a flow, and its time average, as named lists in the host's memory.
struct PictureState {
  Archive::Entries numbers;
  std::map<std::string, std::vector<float>> arrays;

  template <class Floats>
  void put(const std::string& name, JobQueue& queue, const DeviceBuffer<Floats>& buffer) {
    std::vector<float>& array = arrays[name];
    array.resize(buffer.size() * sizeof(Floats) / sizeof(float));
    queue.copy(array.data(), buffer.data(), buffer.size() * sizeof(Floats));
  }

  /// False, with the buffer as it was, unless there is an array of that name and size.
  template <class Floats>
  bool get(const std::string& name, JobQueue& queue, DeviceBuffer<Floats>& buffer) const {
    const size_t bytes = buffer.size() * sizeof(Floats);
    if (!arrays.contains(name) || arrays.at(name).size() * sizeof(float) != bytes) return false;
    queue.copy(buffer.data(), arrays.at(name).data(), bytes);
    return true;
  }

  /// The same two for values at the samples of a grid. They are interpolated onto another.
  template <class Floats>
  void put(const std::string& name, JobQueue& queue, const DeviceBuffer<Floats>& buffer,
           const jobs::SampleGrid& grid) {
    put(name, queue, buffer);
    numbers[name] = layout_of(grid);
  }
  template <class Floats>
  bool get(const std::string& name, JobQueue& queue, DeviceBuffer<Floats>& buffer,
           const jobs::SampleGrid& grid) const {
    const std::vector<float> values = resampled(name, sizeof(Floats) / sizeof(float), grid);
    if (!values.empty()) queue.copy(buffer.data(), values.data(), buffer.size() * sizeof(Floats));
    return !values.empty();
  }

 private:
  static std::vector<double> layout_of(const jobs::SampleGrid& grid);
  [[nodiscard]] std::vector<float> resampled(const std::string& name, size_t width,
                                             const jobs::SampleGrid& grid) const;
};

}  // namespace wakelab
