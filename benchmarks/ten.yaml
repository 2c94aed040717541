name: Ten different units a side
description: Two combined-arms forces, in which no unit is like another.
ruleset: grouping
sides:
  rebels:
    units:
      militia: {count: 30, resist: 2D, dodge: 2D+2, weapons: {carbine: {skill: 3D, damage: 4D+1}}}
      troopers: {count: 20, resist: 3D, dodge: 3D+2, weapons: {rifle: {skill: 4D, damage: 5D}}}
      veterans: {count: 10, resist: 3D+1, dodge: 4D+1, weapons: {rifle: {skill: 5D, damage: 5D}}}
      scouts: {count: 6, resist: 2D+2, dodge: 5D, weapons: {pistol: {skill: 4D+2, damage: 4D}}}
      commandos: {count: 8, resist: 3D+2, dodge: 5D+1, weapons: {carbine: {skill: 6D, damage: 5D}}}
      gunners: {count: 4, resist: 3D, dodge: 3D, weapons: {repeater: {skill: 4D+1, damage: 7D}}}
      snipers: {count: 3, resist: 2D+1, dodge: 4D, weapons: {long_rifle: {skill: 7D, damage: 5D+2}}}
      wookiees: {count: 5, resist: 5D, dodge: 3D+1, weapons: {bowcaster: {skill: 4D, damage: 4D}}}
      speeders:
        count: 2
        scale: speeder
        resist: 2D+2
        dodge: 3D
        maneuverability: 1D
        weapons: {cannon: {skill: 4D, fire_control: 1D, damage: 4D+2}}
      captain: {resist: 3D+1, dodge: 6D, weapons: {heavy_pistol: {skill: 6D+2, damage: 5D}}}
  empire:
    units:
      conscripts: {count: 36, resist: 2D, dodge: 2D+1, weapons: {rifle: {skill: 2D+2, damage: 5D}}}
      army: {count: 18, resist: 3D+1, dodge: 3D+1, weapons: {rifle: {skill: 4D+1, damage: 5D}}}
      stormtroopers: {count: 16, resist: 3D, dodge: 4D, weapons: {rifle: {skill: 4D, damage: 5D}}}
      navy: {count: 9, resist: 2D+2, dodge: 3D+2, weapons: {pistol: {skill: 4D+1, damage: 4D}}}
      storm_commandos:
        {count: 6, resist: 3D+2, dodge: 5D, weapons: {carbine: {skill: 6D+1, damage: 5D+2}}}
      e_web_crew: {count: 3, resist: 3D, dodge: 2D+2, weapons: {e_web: {skill: 4D, damage: 8D}}}
      droids: {count: 4, resist: 4D+2, dodge: 2D, weapons: {blaster: {skill: 3D+2, damage: 6D}}}
      bikes:
        count: 5
        scale: speeder
        resist: 2D
        dodge: 3D+2
        maneuverability: 2D
        weapons: {cannon: {skill: 3D+1, fire_control: 1D, damage: 3D}}
      guards: {count: 2, resist: 4D, dodge: 5D+2, weapons: {pike: {skill: 6D, damage: 5D+1}}}
      major: {resist: 2D+2, dodge: 4D+2, weapons: {pistol: {skill: 5D, damage: 4D}}}
