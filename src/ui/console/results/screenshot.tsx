import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../components/button.js';

interface Props {
  image: string;
  isPreview?: boolean;
  caption?: string;
}

export function Screenshot({ image, isPreview, caption: given }: Props): JSX.Element {
  const [isLarge, setLarge] = useState(false);
  const caption = given ?? (isPreview ? 'The site’s form, filled in' : 'The page when the run ended');
  return (
    <figure class="screenshot">
      <figcaption class="spread">
        {caption}
        <Button tone="quiet" icon={isLarge ? 'minus' : 'plus'} onClick={() => setLarge(!isLarge)}>
          {isLarge ? 'Fit' : 'Full size'}
        </Button>
      </figcaption>
      <div class={isLarge ? 'picture large' : 'picture'} tabIndex={isLarge ? 0 : undefined}>
        <img src={`data:image/jpeg;base64,${image}`} alt={`Screenshot: ${caption}`} />
      </div>
    </figure>
  );
}
