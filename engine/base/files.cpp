#include "engine/base/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>

#include "engine/base/error.hpp"
#include "engine/base/names.hpp"
#include "engine/base/system.hpp"

namespace wakelab {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const std::filesystem::path& path, size_t limit) {
  const auto check = [&](uintmax_t size) {
    if (size > limit)
      throw InputError(fmt::format("{}: larger than the limit of {} MB. Is it the right file?",
                                   path.string(), limit >> 20U));
  };
  std::string contents;
  std::error_code unknown;
  if (const uintmax_t size = std::filesystem::file_size(path, unknown); !unknown) {
    check(size);
    contents.reserve(size);
  }
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()).gcount() > 0)
    check(contents.append(block.data(), static_cast<size_t>(file.gcount())).size());
  if (!file.eof())
    throw InputError(fmt::format("{}: cannot read it: {}.", path.string(), last_error()));
  return contents;
}

AtomicFile::AtomicFile(const std::filesystem::path& path)
    : name_(path), target_(path), temporary_(path) {
  if (system::is_device_or_pipe(path)) return;
  std::error_code absent;
  if (auto real = std::filesystem::canonical(path, absent); !absent) target_ = std::move(real);
  temporary_ =
      target_.parent_path() /
      fmt::format("{:.100}.{:08x}.part", target_.filename().string(), std::random_device{}());
}

AtomicFile::~AtomicFile() {
  if (std::error_code absent; temporary_ != target_) std::filesystem::remove(temporary_, absent);
}

void AtomicFile::commit(bool durably) {
  if (temporary_ == target_) return;
  if (durably && !system::flush_to_disk(temporary_)) fail();
  std::error_code error;
  if (const auto old = std::filesystem::status(target_, error); !error)
    std::filesystem::permissions(temporary_, old.permissions(), error);
  std::filesystem::rename(temporary_, target_, error);
  if (error) throw RunError(fmt::format("cannot write {}: {}.", name_.string(), error.message()));
}

void AtomicFile::fail() const {
  throw RunError(fmt::format("cannot write {}: {}.", name_.string(), last_error()));
}

void write_file(const std::filesystem::path& path, std::string_view contents, bool durably) {
  AtomicFile output(path);
  std::ofstream file(output.path(), std::ios::binary);
  file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
  file.close();
  if (!file) output.fail();
  output.commit(durably);
}

bool stays_inside(const std::filesystem::path& name) {
  const std::filesystem::path plain = name.lexically_normal();
  return !plain.empty() && !plain.has_root_path() && *plain.begin() != "..";
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

void check_writable(const std::filesystem::path& path) {
  if (system::is_device_or_pipe(path)) return;  // to open a pipe and close it would end its reader
  std::error_code absent;
  const AtomicFile output(path);
  if ((std::filesystem::exists(path, absent) && !std::ofstream(path, std::ios::app)) ||
      !std::ofstream(output.path()))
    output.fail();
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw RunError(fmt::format("cannot make the folder {}: {}.", folder.string(), error.message()));
  if (const AtomicFile trial(folder / "trial"); !std::ofstream(trial.path()))
    throw RunError(
        fmt::format("cannot write into the folder {}: {}.", folder.string(), last_error()));
}

std::filesystem::path unused_path(const std::filesystem::path& path) {
  auto candidate = path;
  std::error_code ignored;
  for (int n = 2; std::filesystem::exists(candidate, ignored); ++n) {
    candidate.replace_filename(
        fmt::format("{}-{}{}", path.stem().string(), n, path.extension().string()));
  }
  return candidate;
}

}  // namespace wakelab
