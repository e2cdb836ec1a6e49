// The light and the dark theme. The page follows the system's until the user picks one.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Applies the theme, and makes a button switch it. @param {HTMLElement} button */
export function offerThemes(button) {
  const isDark = () => (localStorage.getItem("theme") ?? (systemIsDark.matches ? "dark" : "light")) === "dark";
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    button.textContent = isDark() ? "Light theme" : "Dark theme";
  };
  button.onclick = () => {
    localStorage.setItem("theme", isDark() ? "light" : "dark");
    apply();
  };
  systemIsDark.onchange = apply;
  apply();
}
