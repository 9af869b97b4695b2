// The browser's picker chooses a file to read. One to write needs only a name, since it is
// downloaded.
#include "app/ui/files/file_dialog.hpp"

#include <imgui_stdlib.h>

#include "engine/base/files.hpp"
#include "engine/base/web/page.hpp"

namespace wakelab {

void FileDialog::ask(Question question, const std::filesystem::path& /*folder*/) {
  question_ = std::move(question);
  is_new_ = true;
  if (question_->ending.empty()) system::page()["files"].call<void>("pick");
}

void FileDialog::accept() {
  std::string name = question_->name;
  std::ranges::replace(name, '/', '-');
  if (extension_of(name) != question_->ending) name += question_->ending;
  std::exchange(question_, std::nullopt)->answer(std::filesystem::absolute(name));
}

void FileDialog::draw(Controls& controls) {
  if (is_open() && question_->ending.empty()) {
    const auto picked = system::page()["files"].call<emscripten::val>("takePicked");
    if (picked.isNull()) return;
    const Question asked = std::exchange(question_, std::nullopt).value();
    for (const std::string& path : emscripten::vecFromJSArray<std::string>(picked))
      asked.answer(path);
  }
  if (!Controls::dialog("File dialog", is_open(), {em(26), 0})) return;
  ImGui::TextUnformatted(question_->title.c_str());
  if (std::exchange(is_new_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered = ImGui::InputTextWithHint(
      "##name", "A name", &question_->name,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  controls.mark("File name", nullptr);
  const bool pressed = controls.button("Download", nullptr, em(7), true);
  ImGui::SameLine();
  if (controls.button("Cancel", nullptr, em(6))) cancel();
  ImGui::EndPopup();
  if ((entered || pressed) && is_open() && !question_->name.empty()) accept();
}

}  // namespace wakelab
