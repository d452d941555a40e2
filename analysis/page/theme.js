/* Light or dark: as the system is, until the reader chooses. A canvas repaints on `theme`. */
import { button } from './widgets.js';

export function themeButton() {
    const system = matchMedia('(prefers-color-scheme: dark)');
    const { dataset } = document.documentElement;
    const apply = (/** @type {boolean} */ isDark) => {
        dataset.theme = isDark ? 'dark' : 'light';
        toggle.textContent = isDark ? 'Light theme' : 'Dark theme';
        document.dispatchEvent(new Event('theme'));
    };
    const toggle = button('', () => apply(dataset.theme !== 'dark'));
    system.addEventListener('change', () => apply(system.matches));
    apply(system.matches);
    return toggle;
}
