// The shell: the menu, the language, the theme, and the view that the address names.
import { render } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { apiKey, keyWanted } from "./api";
import { defineWords, language, useWords } from "./i18n";
import { link, useRoute, type Params } from "./router";
import { savedStore, useStore } from "./store";
import { Button } from "./widgets/controls";
import { KeyEntry } from "./widgets/key";
import { Empty } from "./widgets/layout";
import { Notice } from "./widgets/status";
import { views, type View } from "./views";
import "./styles/tokens.css";
import "./styles/shell.css";
import "./styles/widgets.css";

const words = defineWords(
  {
    study: "Study", workflow: "Ship", menu: "Views", skip: "Skip the menu", light: "Light", dark: "Dark", key: "Key", otherLanguage: "日本語",
    missing: "There is no view at this address.", broken: "This view cannot show what the link holds.", restart: "Start afresh",
  },
  {
    study: "分析", workflow: "運用", menu: "画面", skip: "メニューを飛ばす", light: "ライト", dark: "ダーク", key: "キー", otherLanguage: "English",
    missing: "このアドレスに画面はありません。", broken: "このリンクの内容は表示できません。", restart: "最初からやり直す",
  },
);

const theme = savedStore("localStorage", "tenbin.theme", matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

// What each view last showed, so that leaving by the menu and coming back loses nothing.
const lastParams = new Map<string, Params>();
let lastStudy: Params = {};

function remember(view: View, params: Params): void {
  lastParams.set(view.name, params);
  if (view.group === "study" && view.name !== "examples" && !view.unlisted) lastStudy = params;
}

function menuLink(view: View): string {
  const last = lastParams.get(view.name);
  if (view.group !== "study") return link(view.name, last);
  if (view.name === "examples") return link(view.name);
  const { scenario, method, trials, example, edit } = lastStudy;
  return link(view.name, { ...(last?.example === example ? last : {}), scenario, method, trials, example, edit });
}

function Menu({ current }: { current: View | undefined }) {
  const say = useWords(words);
  const code = language.get() === "ja" ? "ja" : "en";
  return (
    <nav aria-label={say.menu}>
      {(["study", "workflow"] as const).map((group) => (
        <div key={group}>
          <h2>{say[group]}</h2>
          {views.filter((view) => view.group === group && !view.unlisted).map((view) => (
            <a key={view.name} href={menuLink(view)} aria-current={view === current ? "page" : undefined}>{view.title[code]}</a>
          ))}
        </div>
      ))}
    </nav>
  );
}

function Preferences() {
  const say = useWords(words);
  const otherTheme = useStore(theme) === "dark" ? "light" : "dark";
  return (
    <div class="preferences">
      <Button kind="quiet" onClick={() => language.set(language.get() === "ja" ? "en" : "ja")}>{say.otherLanguage}</Button>
      <Button kind="quiet" onClick={() => theme.set(otherTheme)}>{say[otherTheme]}</Button>
      {useStore(apiKey) && <Button kind="quiet" onClick={() => keyWanted.set(!keyWanted.get())}>{say.key}</Button>}
    </div>
  );
}

function Shown({ view }: { view: View }) {
  const say = useWords(words);
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  const route = useRoute();
  useLayoutEffect(() => {
    if (error) reset();
  }, [route]);
  return error ? <Notice tone="bad">{say.broken} <a href={link(view.name)}>{say.restart}</a></Notice> : <view.component />;
}

function Shell() {
  const say = useWords(words);
  const route = useRoute();
  const view = route.view ? views.find(({ name }) => name === route.view) : views[0];
  const code = language.get() === "ja" ? "ja" : "en";
  const shade = useStore(theme);
  if (view) remember(view, route.params);
  useLayoutEffect(() => {
    document.documentElement.lang = code;
    document.documentElement.dataset.theme = shade;
    document.title = view ? `${view.title[code]} · Tenbin` : "Tenbin";
  }, [code, shade, view]);
  useLayoutEffect(() => {
    // In a narrow window the menu scrolls sideways.
    document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
    scrollTo(0, 0);
  }, [view]);
  return (
    <div class="shell">
      <button type="button" class="button skip" onClick={() => document.querySelector("main")?.focus()}>{say.skip}</button>
      <aside class="side">
        <a class="brand" href={views[0] && menuLink(views[0])}>
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M12 3v17M8 20h8M5 7h14M5 7l-3 7a3.2 3.2 0 0 0 6 0zM19 7l-3 7a3.2 3.2 0 0 0 6 0z" />
          </svg>
          Tenbin
        </a>
        <Menu current={view} />
        <Preferences />
      </aside>
      <main tabIndex={-1}>
        <KeyEntry />
        {view ? <Shown key={view.name} view={view} /> : <Empty>{say.missing}</Empty>}
      </main>
    </div>
  );
}

render(<Shell />, document.body);
