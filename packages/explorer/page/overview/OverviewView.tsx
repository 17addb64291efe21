import type { Stats } from "@backtrail/memory";
import { sumTokens } from "@backtrail/schema";
import type { ReactNode } from "react";
import { useApi } from "../api/queries";
import { joinList, Link, splitList, useAddress } from "../app/address";
import { compact, grouped, providerName } from "../kit/format";
import { colourOf, ProjectLabel, Title } from "../kit/labels";
import { ProjectSelect } from "../kit/ProjectSelect";
import { NoHistory } from "../kit/sessions";
import { Loaded } from "../kit/states";
import { allTokens, countOrDash, inAndOut } from "../kit/tokens";
import { Calendar } from "./Calendar";
import { ModelTable } from "./ModelTable";
import { TokenChart } from "./TokenChart";
import "./overview.css";

export default function OverviewView() {
  const { fp, year } = useAddress();
  return (
    <div className="page overview">
      <Title>Overview</Title>
      <Loaded query={useApi("stats", fp ? { project: splitList(fp) } : {}, { keep: true })}>
        {({ totals, days, projects, providers, models }) =>
          totals.sessions === 0 && !fp ? (
            <NoHistory />
          ) : (
            <>
              <div className="totals">
                <dl>
                  {Object.entries({
                    Sessions: totals.sessions,
                    Turns: totals.turns,
                    "Active days": days.length,
                    "Tokens in": totals.tokens.input,
                    "Tokens out": totals.tokens.output,
                  }).map(
                    ([name, count]) =>
                      count !== undefined && (
                        <div key={name}>
                          <dt className="caption">{name}</dt>
                          <dd title={grouped(count)}>{count < 10_000 ? grouped(count) : compact(count)}</dd>
                        </div>
                      ),
                  )}
                </dl>
                <ProjectSelect />
              </div>
              <Calendar days={days} year={year} fp={fp} />
              <div className="columns">
                <WorkTable
                  title="Project"
                  rows={byName(projects).map((work) => ({
                    ...work,
                    id: work.project,
                    colour: colourOf(work.project),
                    name: (
                      <Link to={{ view: "project", fp: joinList([work.project]) }} data-item>
                        <ProjectLabel name={work.project} />
                      </Link>
                    ),
                  }))}
                />
                <div className="stack">
                  <TokenChart days={days} />
                  <WorkTable
                    title="Provider"
                    rows={providers.map((work) => ({
                      ...work,
                      id: work.provider,
                      name: providerName(work.provider),
                    }))}
                  />
                </div>
              </div>
              <ModelTable models={models} />
            </>
          )
        }
      </Loaded>
    </div>
  );
}

/** Every filter of the page goes by a project's name, so projects that share one are one row. */
function byName(projects: Stats["projects"]): Stats["projects"] {
  const merged = [...Map.groupBy(projects, ({ project }) => project).values()].map((namesakes) =>
    namesakes.reduce((sum, { sessions, turns, tokens }) => ({
      project: sum.project,
      projectId: sum.projectId,
      compactions: sum.compactions,
      sessions: sum.sessions + sessions,
      turns: sum.turns + turns,
      tokens: sumTokens([sum.tokens, tokens]),
    })),
  );
  return merged.sort((a, b) => b.turns - a.turns);
}

function WorkTable({
  title,
  rows,
}: {
  title: string;
  rows: (Stats["totals"] & { id: string; name: ReactNode; colour?: string })[];
}) {
  const most = Math.max(1, ...rows.map(({ turns }) => turns));
  return (
    <table className="numbers">
      <thead>
        <tr>
          <th>{title}</th>
          <th>Sessions</th>
          <th colSpan={2}>Turns</th>
          <th>Tokens</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, name, colour, sessions, turns, tokens }) => (
          <tr key={id}>
            <td>{name}</td>
            <td>{grouped(sessions)}</td>
            <td className="bar">
              <i className="share">
                <i style={{ width: `${(turns / most) * 100}%`, background: colour }} />
              </i>
            </td>
            <td>{grouped(turns)}</td>
            <td title={inAndOut(tokens, grouped)}>{countOrDash(allTokens(tokens) || undefined)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
