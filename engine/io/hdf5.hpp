// As much of HDF5 as a checkpoint needs. Every dataset has checksums, as has the file's structure.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace wakelab::hdf5 {

enum class Type { bytes, int16, float32, float64 };

using Extent = std::vector<uint64_t>;  // the slowest axis first

/// Everything here throws `Failure`.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class File {
 public:
  static File create(const std::filesystem::path& path);
  static File open(const std::filesystem::path& path);

  /// Groups on the way to it are made too.
  void add(const std::string& name, Type type, const Extent& size, const Extent& chunk);
  void write(const std::string& name, Type type, const Extent& first, const Extent& size,
             const void* values);
  void read(const std::string& name, Type type, const Extent& first, const Extent& size,
            void* values) const;

  void put_text(const std::string& name, std::string_view text);
  void put_numbers(const std::string& name, std::span<const double> numbers);
  void put_floats(const std::string& name, std::span<const float> numbers);
  [[nodiscard]] std::string text(const std::string& name) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const;
  [[nodiscard]] std::vector<float> floats(const std::string& name) const;

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Extent size_of(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names_in(const std::string& group) const;

  /// Writes what is still in memory, and says if that fails.
  void close();

 private:
  explicit File(int64_t id);
  void put(const std::string& name, Type type, size_t count, const void* values);
  [[nodiscard]] size_t length_of(const std::string& name) const;

  std::shared_ptr<int64_t> id_;
};

}  // namespace wakelab::hdf5
