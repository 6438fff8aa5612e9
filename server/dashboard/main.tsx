// The shell: the menu, the language, the theme, and the view that the address names.
import { render } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { apiKey, keyWanted } from "./api";
import { adoptLink } from "./desk/link";
import { getWork, resumeWork, setQuestion, useWork } from "./desk/work";
import { WorkBar } from "./desk/work-bar";
import { keepFocus } from "./focus";
import { defineWords, language, useWords } from "./i18n";
import { followRoute, getRoute, go, link, useRoute, type Params, type Route } from "./router";
import { Pending } from "./sources/pending";
import { pendingIntake } from "./sources/source";
import { savedStore, useStore } from "./store";
import { Button } from "./widgets/controls";
import { KeyEntry } from "./widgets/key";
import { Empty } from "./widgets/layout";
import { Notice } from "./widgets/status";
import { groups, isOfWork, views, type View } from "./views";
import "./styles/tokens.css";
import "./styles/shell.css";
import "./styles/widgets.css";

const words = defineWords(
  {
    start: "Start", game: "Whole game", study: "Study", workflow: "Ship", menu: "Views", skip: "Skip the menu", light: "Light", dark: "Dark", key: "Key", otherLanguage: "日本語",
    missing: "There is no view at this address.", broken: "This view cannot show what it was given.", restart: "Clear its question",
  },
  {
    start: "はじめに", game: "ゲーム全体", study: "分析", workflow: "運用", menu: "画面", skip: "メニューを飛ばす", light: "ライト", dark: "ダーク", key: "キー", otherLanguage: "English",
    missing: "このアドレスに画面はありません。", broken: "この内容は表示できません。", restart: "質問を消去する",
  },
);

const theme = savedStore("localStorage", "tenbin.theme", matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

// Where each view was left, so that coming back by the menu finds the place. A view of the work forgets with the work.
const lastParams = new Map<string, Params>();

function placeOf(view: View): string {
  return isOfWork(view) ? `${view.name} ${getWork().id}` : view.name;
}

function menuLink(view: View): string {
  return link(view.name, view.group === "start" ? {} : lastParams.get(placeOf(view)));
}

/** A link that holds a scenario or a question need not name its view. */
function viewAt({ view: name, params }: Route): View | undefined {
  const usual = Object.keys(params).length === 0 ? "open" : "overview";
  return views.find((view) => view.name === (name || usual));
}

function arrive(): void {
  const view = viewAt(getRoute());
  if (view && isOfWork(view)) adoptLink(view.name);
}

function Menu({ current }: { current: View | undefined }) {
  const say = useWords(words);
  const code = language.get() === "ja" ? "ja" : "en";
  return (
    <nav aria-label={say.menu}>
      {groups.map((group) => (
        <div key={group}>
          <h2>{say[group]}</h2>
          {views.filter((view) => view.group === group && (view.isListed?.(getWork()) ?? true)).map((view) => (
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
  const pending = pendingIntake(useWork());
  useLayoutEffect(() => {
    if (error) reset();
  }, [route]);
  const restart = () => {
    setQuestion(view.name, undefined);
    go(view.name);
  };
  if (pending && isOfWork(view)) return <Pending intake={pending} />;
  return error ? <Notice tone="bad">{say.broken} <Button onClick={restart}>{say.restart}</Button></Notice> : <view.component />;
}

function Shell() {
  const say = useWords(words);
  const route = useRoute();
  const view = viewAt(route);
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
        <a class="brand" href={link("open")}>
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
        {isOfWork(view) && <WorkBar key={work.id} />}
        {view ? <Shown key={view.group === "workflow" ? view.name : view.name + work.id} view={view} /> : <Empty>{say.missing}</Empty>}
      </main>
    </div>
  );
}

void resumeWork().then(() => {
  arrive();
  followRoute(arrive);
  render(<Shell />, document.body);
  keepFocus();
});
