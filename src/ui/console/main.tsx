import { type JSX, render } from 'preact';
import { Loading } from './components/states.js';
import { followAddress, linkState } from './location.js';
import { SignedOut } from './pages/signed-out.js';
import { token } from './server/credential.js';
import { useShared } from './shared-value.js';
import { Shell } from './shell.js';

function Console(): JSX.Element {
  const held = useShared(token);
  const link = useShared(linkState);
  if (link === 'pending') return <Loading label="Signing in" />;
  return held ? <Shell key={held} /> : <SignedOut error={link} />;
}

followAddress();
render(<Console />, document.body.appendChild(document.createElement('div')));
