// The shell: the menu, the language, the theme, and the view that the address names.
import { render } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { apiKey, keyWanted } from "./api";
import { adoptLink, showsWork } from "./desk/link";
import { getWork, resumeWork, useWork } from "./desk/work";
import { defineWords, language, useWords } from "./i18n";
import { followRoute, getRoute, link, useRoute, type Params } from "./router";
import { savedStore, useStore } from "./store";
import { Button } from "./widgets/controls";
import { KeyEntry } from "./widgets/key";
import { Empty } from "./widgets/layout";
import { Notice } from "./widgets/status";
import { isOfWork, views, type View } from "./views";
import "./styles/tokens.css";
import "./styles/shell.css";
import "./styles/widgets.css";

const words = defineWords(
  {
    game: "Whole game", study: "Study", workflow: "Ship", menu: "Views", skip: "Skip the menu", light: "Light", dark: "Dark", key: "Key", otherLanguage: "日本語",
    missing: "There is no view at this address.", broken: "This view cannot show what the link holds.", restart: "Start afresh",
  },
  {
    game: "ゲーム全体", study: "分析", workflow: "運用", menu: "画面", skip: "メニューを飛ばす", light: "ライト", dark: "ダーク", key: "キー", otherLanguage: "English",
    missing: "このアドレスに画面はありません。", broken: "このリンクの内容は表示できません。", restart: "最初からやり直す",
  },
);

const theme = savedStore("localStorage", "tenbin.theme", matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

// Where each view was left, so that coming back by the menu finds the place. A view of the work forgets with the work.
const lastParams = new Map<string, Params>();

function placeOf(view: View): string {
  return isOfWork(view) ? `${view.name} ${getWork().id}` : view.name;
}

function menuLink(view: View): string {
  return link(view.name, lastParams.get(placeOf(view)));
}

function viewNamed(name: string): View | undefined {
  return name ? views.find((view) => view.name === name) : views[0];
}

function arrive(): void {
  const view = viewNamed(getRoute().view);
  showsWork.set(isOfWork(view));
  if (view && isOfWork(view)) adoptLink(view.name);
}

function Menu({ current }: { current: View | undefined }) {
  const say = useWords(words);
  const code = language.get() === "ja" ? "ja" : "en";
  return (
    <nav aria-label={say.menu}>
      {(["game", "study", "workflow"] as const).map((group) => (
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
  const view = viewNamed(route.view);
  const work = useWork();
  const code = language.get() === "ja" ? "ja" : "en";
  const shade = useStore(theme);
  if (view) lastParams.set(placeOf(view), route.params);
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
        {view ? <Shown key={isOfWork(view) ? view.name + work.id : view.name} view={view} /> : <Empty>{say.missing}</Empty>}
      </main>
    </div>
  );
}

void resumeWork().then(() => {
  arrive();
  followRoute(arrive);
  render(<Shell />, document.body);
});
