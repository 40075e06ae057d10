import type { Section } from '../section.js';
import { AccountPage } from './account.js';
import { ChangeAccountPage, NewAccountPage } from './account-form.js';
import { AccountsPage } from './account-list.js';
import { ClientsPage } from './clients.js';
import { DevicesPage } from './devices.js';
import { GeneralPage } from './general.js';
import { SitesPage } from './sites.js';

export const SETTINGS: Section = {
  name: 'Settings',
  icon: 'settings',
  path: '/settings',
  pages: [
    [/^\/settings(?:\/accounts)?$/, AccountsPage],
    [/^\/settings\/new-account$/, NewAccountPage],
    [/^\/settings\/accounts\/(\w+)$/, AccountPage],
    [/^\/settings\/accounts\/(\w+)\/change$/, ChangeAccountPage],
    [/^\/settings\/sites$/, SitesPage],
    [/^\/settings\/clients$/, ClientsPage],
    [/^\/settings\/devices$/, DevicesPage],
    [/^\/settings\/general$/, GeneralPage],
  ],
};
