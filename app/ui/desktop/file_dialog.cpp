#include "app/ui/files/file_dialog.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

#include "app/ui/theme.hpp"
#include "engine/base/files.hpp"
#include "engine/base/system.hpp"

namespace wakelab {

namespace fs = std::filesystem;

void FileDialog::ask(Question question, const fs::path& folder) {
  question_ = std::move(question);
  is_new_ = true;
  go_to(folder);
}

void FileDialog::go_to(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(fs::absolute(folder / ".", error), error);
  entries_.clear();
  to_replace_.reset();
  for (fs::directory_iterator entry(folder_, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code unknown;
    const bool is_file = !entry->is_directory(unknown);
    const std::string name = entry->path().filename().string();
    if (!name.starts_with('.') &&
        (!is_file || question_->ending.empty() || extension_of(name) == question_->ending))
      entries_.emplace_back(is_file, name);
  }
  std::ranges::sort(entries_);
  problem_ = error ? "This folder cannot be read: " + error.message() + "." : "";
}

void FileDialog::accept() {
  std::string& name = question_->name;
  fs::path path = name.starts_with("~/") ? system::home_folder() / name.substr(2) : folder_ / name;
  std::error_code absent;
  if (fs::is_directory(path, absent)) {
    name.clear();
    is_new_ = true;
    return go_to(path);
  }
  const bool writes = !question_->ending.empty();
  if (writes && extension_of(path) != question_->ending) path += question_->ending;
  // Save adds this ending to a bare name.
  if (!writes && !path.has_extension() && !fs::exists(path, absent)) path += ".toml";
  if (!fs::exists(writes ? path.parent_path() : path, absent)) {
    problem_ = writes ? "There is no such folder." : "There is no such file.";
  } else if (writes && fs::exists(path, absent) && std::exchange(to_replace_, path) != path) {
    problem_ = path.filename().string() + " exists already.";
  } else {
    folder_ = path.parent_path();
    std::exchange(question_, std::nullopt)->answer(path);
  }
}

void FileDialog::list(Controls& controls) {
  std::optional<std::pair<bool, std::string>> clicked;
  ImGui::BeginChild("Files", {0, -2 * ImGui::GetFrameHeightWithSpacing() - em(0.3F)}, true);
  ImGuiListClipper shown;
  for (shown.Begin(static_cast<int>(entries_.size())); shown.Step();) {
    for (int n = shown.DisplayStart; n < shown.DisplayEnd; ++n) {
      const auto& [is_file, name] = entries_[n];
      ImGui::TextColored(
          ImColor(is_file ? ImGui::GetColorU32(ImGuiCol_TextDisabled) : theme::accent()), "%s",
          is_file ? icon::file : icon::folder);
      ImGui::SameLine();
      if (controls.item(name, "", name == question_->name)) clicked = entries_[n];
    }
  }
  ImGui::EndChild();
  if (!clicked) return;
  if (!clicked->first) return go_to(folder_ / clicked->second);
  if (std::exchange(question_->name, clicked->second) != clicked->second) {
    to_replace_.reset();
    problem_.clear();
  } else if (ImGui::IsMouseDoubleClicked(0) && !to_replace_) {
    accept();
  }
}

void FileDialog::draw(Controls& controls) {
  if (!Controls::dialog("File dialog", is_open(), {em(38), em(29)})) return;
  Controls::heading(question_->title);
  if (controls.icon_button("Up", icon::up, "The folder that holds this one."))
    go_to(folder_ / "..");
  ImGui::SameLine();
  if (controls.icon_button("Home", icon::home, "Your home folder.")) go_to(system::home_folder());
  for (const fs::path& drive : system::drives()) {
    ImGui::SameLine();
    if (controls.button(drive.root_name().string().c_str(), nullptr)) go_to(drive);
  }
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", folder_.string().c_str());
  list(controls);
  if (!is_open()) return ImGui::EndPopup();

  if (std::exchange(is_new_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered = ImGui::InputTextWithHint(
      "##name", "A name, or a whole path", &question_->name,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited() && !entered) to_replace_.reset();
  controls.mark("File name", nullptr);
  const bool pressed = controls.button(to_replace_                 ? "Replace"
                                       : question_->ending.empty() ? "Open"
                                                                   : "Save",
                                       nullptr, em(6), true);
  ImGui::SameLine();
  const bool cancelled = controls.button("Cancel", nullptr, em(6));
  ImGui::SameLine(0, em());
  ImGui::TextColored(ImColor(theme::caution()), "%s", problem_.c_str());
  if (entered || pressed) accept();
  if (cancelled) cancel();
  ImGui::EndPopup();
}

}  // namespace wakelab
