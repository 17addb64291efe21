import { useAddress } from "../app/address";
import { Title } from "../kit/labels";
import { Results } from "./Results";
import { SearchBox } from "./SearchBox";
import { Start } from "./Start";
import "./search.css";

export function SearchView() {
  const address = useAddress();
  const query = address.q ?? "";
  return (
    <div className="page search">
      <Title>{query.trim().slice(0, 80) || "Search"}</Title>
      <SearchBox query={query} />
      {query.trim() ? <Results address={address} /> : <Start address={address} />}
    </div>
  );
}
